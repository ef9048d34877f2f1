# shellcheck shell=bash
# A throwaway PostgreSQL on loopback, for tests and benchmarks. Source setup.sh first.

# The folder with initdb and pg_ctl, which Debian keeps off the PATH.
postgres_programs() {
  local initdb
  initdb=$(command -v initdb || printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -n1)
  [[ -x $initdb ]] && dirname -- "$initdb"
}

need_postgres() {
  postgres_programs >/dev/null || need postgresql=bin:initdb
  need openssl=bin:openssl
}

# with_postgres COMMAND...
# Runs COMMAND with PLAYBOOK_TEST_POSTGRES, a URL whose user may create databases, and
# PLAYBOOK_TEST_POSTGRES_CERT, the certificate that the server has for "localhost".
with_postgres() (
  programs=$(postgres_programs) || die "PostgreSQL's initdb is missing."
  folder=$(mktemp -d "${TMPDIR:-/tmp}/playbooks-postgres.XXXXXX") || exit
  # PostgreSQL refuses to run as root.
  as_owner() (
    cd "$folder" || exit
    if [[ $EUID -eq 0 ]]; then exec setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups "$@"; fi
    exec "$@"
  )
  trap 'as_owner "$programs/pg_ctl" stop --silent --mode immediate --pgdata data 2>/dev/null; rm -rf "$folder"' EXIT
  [[ $EUID -ne 0 ]] || chown nobody "$folder" || exit

  password=$(openssl rand -hex 16) &&
    as_owner tee password <<<"$password" >/dev/null &&
    as_owner "$programs/initdb" --pgdata data --username playbook --pwfile password --auth scram-sha-256 \
      --encoding UTF8 --no-locale --no-sync >/dev/null &&
    as_owner openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost \
      -addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE \
      -keyout data/server.key -out data/server.crt 2>/dev/null &&
    chmod 600 "$folder/data/server.key" || die "PostgreSQL's folder could not be made."

  # It cannot pick a free port by itself.
  for attempt in 1 2 3 4 5; do
    port=$((20000 + RANDOM % 10000))
    as_owner "$programs/pg_ctl" start --silent --wait --pgdata data --log log --options \
      "-c port=$port -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c ssl=on -c max_connections=400" && break
    [[ $attempt -lt 5 ]] || die "PostgreSQL did not start: $(tail -n5 "$folder/log")"
  done
  PLAYBOOK_TEST_POSTGRES=postgres://playbook:$password@127.0.0.1:$port/postgres \
    PLAYBOOK_TEST_POSTGRES_CERT=$folder/data/server.crt "$@"
)
