"""Turns tables into plotly figures. Nothing here knows of any particular study.

A figure is a plain dict, which `draw_figure.js` draws in the browser.
"""
