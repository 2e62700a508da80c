#!/bin/sh
# Double-click this on a Mac. It starts the site and opens the browser.
cd "$(dirname "$0")" || exit 1
# The usual folders come last, for a Terminal that has not been told of them.
PATH="$PATH:/Library/Frameworks/Python.framework/Versions/Current/bin:/opt/homebrew/bin:/usr/local/bin"
IFS=:
for folder in $PATH; do
    # Apple's own is too old, and running it offers to install the developer tools.
    [ "$folder" = /usr/bin ] && [ -d /System/Library ] && continue
    for python in "$folder"/python3 "$folder"/python3.[1-9][0-9]; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            exec "$python" run.py serve --open "$@"
        fi
    done
done
echo "M.I.B. Tracker needs Python 3.11 or later, which is free."
echo "Install it from https://www.python.org/downloads/ and then double-click this file again."
exit 1
