# shellcheck shell=bash
# Sourced by the scripts that must work on a fresh Debian 12 machine. They run from the top of the source tree.

packages_for() {
  case $1 in
    build) echo gcc libc6-dev meson ninja-build pkg-config gettext libgtk-4-dev libadwaita-1-dev libjson-glib-dev \
      libprotobuf-c-dev protobuf-c-compiler libzstd-dev libarchive-dev libelf-dev libpng-dev \
      libglib2.0-bin adwaita-icon-theme librsvg2-common fonts-cantarell \
      desktop-file-utils shared-mime-info gtk-update-icon-cache ;;
    package) echo dpkg-dev ;;
    test) echo python3 xvfb xauth xdotool xclip dbus-daemon fonts-dejavu-core locales graphviz zstd appstream dpkg-dev \
      protobuf-compiler chromium chromium-driver babeltrace2 ;;
    pictures) echo imagemagick fonts-noto-cjk ;;
    lint) echo git clang-format clang-tidy flake8 mypy shellcheck ;;
  esac
}

# Installs what is missing of the named sets of packages.
install_packages() {
  local set package missing=() sudo=()

  if ! command -v apt-get > /dev/null; then
    echo "This system has no apt-get, so nothing is installed. README.md lists what the build needs." >&2
    return
  fi
  for set in "$@"; do
    for package in $(packages_for "$set"); do
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2> /dev/null) == installed ]] || missing+=("$package")
    done
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}" >&2
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Configures the build directory $1 with the options that follow, unless that has been done.
configure() {
  [[ -f $1/build.ninja ]] || meson setup "$@" >&2
}
