"""Prints as JSON the test cases that junitparser finds in the XML on stdin."""

import json
import sys

from junitparser import JUnitXml

cases = [
    {
        "suite": suite.name,
        "name": case.name,
        "outcome": type(case.result[0]).__name__.lower() if case.result else "passed",
        "text": "".join(result.text or "" for result in case.result),
    }
    for suite in JUnitXml.fromstring(sys.stdin.buffer.read())
    for case in suite
]
json.dump(cases, sys.stdout)
