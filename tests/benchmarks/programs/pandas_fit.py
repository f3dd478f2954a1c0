"""Fit a CSV's last column to the others, in the usual way, and print the line."""

import json
import sys

import pandas as pd
from sklearn.linear_model import LinearRegression

table = pd.read_csv(sys.argv[1])
target = table.pop("y")
model = LinearRegression().fit(table, target)
print(json.dumps([model.intercept_, *model.coef_]))
