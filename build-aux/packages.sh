# shellcheck shell=bash
# The Debian packages that building, testing and linting need. Sourced by the other scripts.

# shellcheck disable=SC2034
build_packages=(
  adwaita-icon-theme ca-certificates fonts-cantarell g++ gcc gettext glib-networking
  gobject-introspection itstool libadwaita-1-dev libcmark-gfm-dev libcmark-gfm-extensions-dev
  libcsv-dev libedit-dev libgda-5.0-dev libgirepository1.0-dev libgnutls28-dev libgtk-4-dev
  libgtksourceview-5-dev libhiredis-dev libjson-glib-dev libmariadb-dev libmongoc-dev
  libpg-query-dev libpq-dev librsvg2-common libsecret-1-dev libsoup-3.0-dev libsqlite3-dev
  libtomlplusplus-dev libxlsxwriter-dev libxml2-dev libyaml-dev meson ninja-build openssh-client
  pkg-config unixodbc-dev
)

# shellcheck disable=SC2034
test_packages=(
  appstream at-spi2-core clickhouse-server dbus-daemon desktop-file-utils flatpak-builder
  fonts-dejavu-core gnome-keyring imagemagick influxdb libsqliteodbc locales man-db mariadb-client
  mariadb-server odbc-postgresql openbox openssh-server openssl postgresql postgresql-15-hypopg
  python3-gi python3-openpyxl python3-pandas python3-pytest python3-pytest-rerunfailures
  python3-pytest-xdist python3-venv python3-xlib redis-server sqlite3 tdsodbc x11-utils xauth xclip
  xdotool xvfb yelp-tools zsh
)

# shellcheck disable=SC2034
lint_packages=(clang-format clang-tidy flake8 git mypy shellcheck)

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named packages that are missing, and says so first.
install_packages() {
  local package missing=()

  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed for you. These are Debian's names for" \
      "what is needed: $*" >&2
    return
  fi

  for package; do
    [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} = 0 ] && return

  echo "Installing missing packages with apt: ${missing[*]}" >&2
  as_root apt-get update -qq >&2
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# Configures FOLDER the first time, with any further arguments, and builds the TARGETS in it.
build() {
  local folder=$1 targets=$2
  shift 2

  [ -f "$folder/build.ninja" ] || meson setup "$folder" "$source" "$@" >&2
  # shellcheck disable=SC2086
  ninja -C "$folder" $targets >&2
}

source=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
