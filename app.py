"""The dashboard's entry point, which Streamlit uses in two ways.

`streamlit run app.py` imports this file once, to build the server. Streamlit then runs the same
file as a script each time that a visitor opens the first page. The other pages are in `pages/`.
"""

import streamlit as st

if __name__ == "__main__":
    from fairdash.ui.findings.body import body
    from fairdash.ui.widgets.frame import page

    with page("Findings", "") as heading:
        body(heading)
else:
    from starlette.middleware import Middleware

    from fairdash.server.author_token import with_author_cookie
    from fairdash.server.plotly_js import plotly_route
    from fairdash.server.startup import lifespan
    from fairdash.ui.phone_routes import routes

    app = st.App(
        __file__,
        routes=[*routes(), plotly_route()],
        lifespan=lifespan,
        middleware=[Middleware(with_author_cookie)],
    )
