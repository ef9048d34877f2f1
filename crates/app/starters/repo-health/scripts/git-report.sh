#!/bin/sh
# Prints one section of the report.
set -eu

# Git starts an alias at the top of the repository that it is in, and tells it of that one.
cd "./${GIT_PREFIX:-}"
unset GIT_DIR GIT_WORK_TREE

folder=${INPUT_FOLDER:-.}
months=${INPUT_MONTHS:-12}
case $folder in
  \~ | \~/*) folder=$HOME${folder#\~} ;;
esac

# A repository's own settings may name programs for git to run.
git() { command git -C "$folder" -c core.fsmonitor=false -c core.quotePath=false -c log.showSignature=false --no-optional-locks "$@"; }
count() { awk 'END { print NR }'; }

if ! git rev-parse --verify --quiet HEAD >/dev/null 2>&1; then
  printf '%s is not a git repository with commits. Give the folder of one.\n' "$folder" >&2
  exit 1
fi

# Months since the year 0. The report starts on the first day of the first one.
month=$(date +%m)
last=$(($(date +%Y) * 12 + ${month#0} - 1))
first=$((last - months + 1))
since=$(printf '%04d-%02d-01 00:00' $((first / 12)) $((first % 12 + 1)))

case $INPUT_SECTION in
  overview)
    printf 'Branch: %s\n' "$(git rev-parse --abbrev-ref HEAD)"
    printf 'Last commit: %s\n' "$(git log -1 --format='%cs (%cr)')"
    printf 'Commits in the last %s months: %s\n' "$months" "$(git rev-list --count --since="$since" HEAD)"
    printf 'Authors in that time: %s\n' "$(git log --since="$since" --format=%aE | sort -u | count)"
    printf 'Branches not merged: %s\n' "$(git branch --no-merged HEAD | count)"
    printf 'Uncommitted files: %s\n' "$(git status --porcelain | count)"
    ;;
  activity)
    git log --since="$since" --format=%cd --date=format-local:%Y-%m | awk -v first="$first" -v last="$last" '
      { commits[$0]++ }
      END {
        print "month,commits"
        for (at = first; at <= last; at++) {
          month = sprintf("%04d-%02d", int(at / 12), at % 12 + 1)
          printf "%s,%d\n", month, commits[month]
        }
      }'
    ;;
  hot-files)
    echo "Files changed most often:"
    git log --since="$since" --format= --name-only | awk NF | sort | uniq -c | sort -rn | awk 'NR <= 10'
    ;;
esac
