"""The bare Streamlit page that `pages.py` compares with. It has a button and one heatmap."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

st.session_state.setdefault("clicks", 0)
if st.button("Again"):
    st.session_state["clicks"] += 1
shares = np.random.default_rng(st.session_state["clicks"]).random((12, 7))
st.plotly_chart(go.Figure(go.Heatmap(z=shares, texttemplate="%{z:.0%}")))
