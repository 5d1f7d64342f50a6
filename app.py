import streamlit as st

if __name__ == "__main__":  # each time that the first page is shown
    from fairdash.ui.findings.body import body
    from fairdash.ui.shell.frame import page

    with page("Findings", "") as heading:
        body(heading)
else:  # once, when `streamlit run` starts the server
    from starlette.middleware import Middleware

    from fairdash.ui.join.routes import routes
    from fairdash.ui.shell.author_token import with_author_cookie
    from fairdash.ui.shell.bursts import in_bursts
    from fairdash.ui.shell.plotly_js import with_plotly
    from fairdash.ui.shell.starting import lifespan, once_loaded

    middleware = list(map(Middleware, [with_author_cookie, once_loaded, in_bursts, with_plotly]))
    app = st.App(__file__, routes=routes(), lifespan=lifespan, middleware=middleware)
