#!/usr/bin/env bash
# Writes web/src/engine/protocol.ts from the types in web/protocol. With --check, it only fails if that is out of date.
set -euo pipefail
cd "$(dirname "$0")/.."

file=src/engine/protocol.ts
types="$(cargo run --quiet --locked --package oddsmith-protocol | node_modules/.bin/biome format --stdin-file-path="$file")"
if [ "${1:-}" = --check ]; then
    diff "$file" - <<<"$types" || { echo "web/$file is out of date: run web/scripts/protocol.sh" >&2; exit 1; }
else
    echo "$types" >"$file"
fi
