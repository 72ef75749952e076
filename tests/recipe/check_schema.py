"""check_schema.py SCHEMA FILE...: validates YAML files as an editor would."""

import json
import sys
from pathlib import Path

import jsonschema
import yaml

schema = json.loads(Path(sys.argv[1]).read_text())
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
faults = [
    f"{name}: {error.message[:300]}"
    for name in sys.argv[2:]
    for error in validator.iter_errors(yaml.safe_load(Path(name).read_text()))
]
print("\n".join(faults))
sys.exit(bool(faults))
