# shellcheck shell=bash
# Installs programs under $cache, and nowhere else.

# Arguments: a folder of the cache, and a command that fills the folder whose path it gets last.
once() {
  local folder=$cache/$1
  (
    flock 9
    if [ ! -e "$folder.done" ]; then
      echo "Installing $1." >&2
      rm -rf "$folder"
      "${@:2}" "$folder"
      touch "$folder.done"
    fi
  ) 9>"$folder.lock"
}

# Arguments: packages and options, then the folder.
from_conda() {
  micromamba create --quiet --yes --override-channels --channel conda-forge --prefix "${!#}" "${@:1:$#-1}"
}

# Arguments: packages, then the folder. They are only unpacked, since installing them would start their services.
from_debian() {
  local folder=${!#} apt=$state/apt package
  local options=(-qq -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt" -o Debug::NoLocking=true
    -o APT::Sandbox::User=root)
  mkdir -p "$folder" "$apt/lists/partial" "$apt/archives/partial"
  apt-get "${options[@]}" update
  apt-get "${options[@]}" install --yes --download-only --reinstall --no-install-recommends "${@:1:$#-1}" >/dev/null
  for package in "$apt"/archives/*.deb; do
    dpkg-deb --extract "$package" "$folder"
    rm "$package"
  done
}

install_spark() {
  spark_version=${TARN_TEST_SPARK_VERSION:-4.1.2}
  once "spark-$spark_version" from_conda --no-deps "pyspark=$spark_version"
  TARN_TEST_SPARK_HOME=$(find "$cache/spark-$spark_version" -type d -path '*/pyspark/jars' -printf %h -quit)
  export TARN_TEST_SPARK_HOME
}

# Hadoop comes from Maven, and so lies in its repository.
install_hadoop() {
  (cd "$project" && ./mvnw --batch-mode --quiet -Dquick -Pyarn-cluster --projects service/e2e/yarn compile) >&2
}
