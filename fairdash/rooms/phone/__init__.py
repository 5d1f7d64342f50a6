"""The Join page, which participants open on their phones, and the server behind it.

It is plain HTML with one websocket, served beside the Streamlit pages, so that a phone costs the
server no Streamlit session. A message goes through `routes`, `connections` and `batches`, and
`screens` describes what the phone shows next.
"""
