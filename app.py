import streamlit as st

from fairdash.ui.frame import link, page

with page("Findings", "How do people judge a fair ranking?"):
    st.markdown(
        "Explore ratings of scholarship rankings, test them, or rank the students yourself."
    )
    link("Preferences", "What people preferred")
    link("Comparisons", "Which differences are real?")
    link("Playground", "Rank the students yourself")
    link("Data", "Load your own ratings")
