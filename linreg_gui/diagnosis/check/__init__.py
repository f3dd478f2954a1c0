"""Say what a learner's own loop did, from its log alone. Their code is never run.

Each known loop, right or faulty, is fitted to the log as a whole path. It *reproduces* the log if
every number is within its *tolerance*: the log's rounding, plus the error of the loop's own
arithmetic. Misses are counted in tolerances throughout, so a miss of 1 is the edge of a match.

A log goes through these stages, and `checker` is the way in.

1. A `Record` is the log as it was written, with a row for each logged step. `precision` works out
   its rounding.
2. `search` lists what may have produced it: a `Setup` (the scaling and the order of θ) and a `Loop`
   from `right` or `faulty_loops`.
3. `matching` fits each one's unknowns, which together are a *guess*: the rate, the start, and
   perhaps an extra such as β. It starts from `openings` and `guesses`, measures the miss with a
   `Comparison`, and lowers it with `least_squares`. What fits is a `Match`.
4. `judging` weighs the matches by their `evidence`, and gives an `Account` of the facts. Three
   kinds of log have no path to fit, and get theirs from `still`, `single_rows` or `clues`.
5. `finding` makes the public result, in the words of `sentences` and `phrases`.
"""
