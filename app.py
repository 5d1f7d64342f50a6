import streamlit as st

if __name__ == "__main__":  # each time that the first page is shown
    from fairdash.ui.findings.body import body
    from fairdash.ui.widgets.frame import page

    with page("Findings", "") as heading:
        body(heading)
else:  # once, when `streamlit run` starts the server
    from starlette.middleware import Middleware

    from fairdash.server.author_token import with_author_cookie
    from fairdash.server.bursts import in_bursts
    from fairdash.server.plotly_js import with_plotly
    from fairdash.server.startup import lifespan, once_loaded
    from fairdash.ui.join.routes import routes

    middleware = list(map(Middleware, [with_author_cookie, once_loaded, in_bursts, with_plotly]))
    app = st.App(__file__, routes=routes(), lifespan=lifespan, middleware=middleware)
