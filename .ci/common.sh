# Sourced by run and matrix, from the project's root.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

spark35=$(sed -n 's|.*<spark35.version>\(.*\)<.*|\1|p' pom.xml)

# Arguments: a folder, and the packages to put there.
install_packages() {
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

install_browser() {
  as_root=$([ "$(id -u)" = 0 ] || echo sudo)
  $as_root apt-get update -qq
  if ! command -v chromedriver >/dev/null; then
    $as_root apt-get install -y -qq --no-install-recommends chromium chromium-driver >/dev/null
  fi
  TARN_TEST_CHROMEDRIVER=$(command -v chromedriver)
  export TARN_TEST_CHROMEDRIVER
}

maven() {
  ./mvnw --batch-mode --no-transfer-progress "$@"
}
