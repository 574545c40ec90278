"""apply_sarif.py LOG RULE: applies the first fix of RULE, as an editor would."""

import json
import sys
from pathlib import Path
from urllib.parse import unquote, urljoin, urlparse

log = json.loads(Path(sys.argv[1]).read_text())
assert log["version"] == "2.1.0"
(run,) = log["runs"]
assert sys.argv[2] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
result = next(each for each in run["results"] if each["ruleId"] == sys.argv[2])

for change in result["fixes"][0]["artifactChanges"]:
    where = change["artifactLocation"]
    assert " " not in where["uri"]
    uri = urljoin(run["originalUriBaseIds"][where["uriBaseId"]]["uri"], where["uri"])
    path = Path(unquote(urlparse(uri).path))
    text = path.read_bytes().decode("utf-8-sig", "surrogateescape")
    starts = [0, *(at + 1 for at, character in enumerate(text) if character == "\n")]
    for replacement in reversed(change["replacements"]):
        region = replacement["deletedRegion"]
        begin = starts[region["startLine"] - 1] + region["startColumn"] - 1
        end = starts[region["endLine"] - 1] + region["endColumn"] - 1
        text = text[:begin] + replacement["insertedContent"]["text"] + text[end:]
    path.write_bytes(text.encode("utf-8-sig", "surrogateescape"))
