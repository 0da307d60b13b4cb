# Sourced by run and matrix, from the project's root.

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

spark35=$(sed -n 's|.*<spark35.version>\(.*\)<.*|\1|p' pom.xml)

# Arguments: a folder, and the packages to put there.
install_packages() {
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "$@"
}

maven() {
  ./mvnw --batch-mode --no-transfer-progress "$@"
}
