"""What one test found, in the words and the chart that a stakeholder gets.

An analysis describes each test as a `TermTest`, and `describing.effect_of` makes an `Effect` of it.
The verdict is always the test's. The numbers are counted from the answers where that is sound,
because a reader can check those against the heatmap.

- `effect` holds the result, and `values` the numbers that it is made from.
- `phrases` words those numbers, and `chart` draws them.
"""
