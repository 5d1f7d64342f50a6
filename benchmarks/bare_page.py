"""The peer for the browser benchmarks: a button and one heatmap."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

st.session_state["clicks"] = st.session_state.get("clicks", 0) + st.button("Again")
shares = np.random.default_rng(st.session_state["clicks"]).random((12, 7))
st.plotly_chart(go.Figure(go.Heatmap(z=shares, texttemplate="%{z:.0%}")))
