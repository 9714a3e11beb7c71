#!/usr/bin/env bash
# Fetches Hadoop's jars from Maven Central and lays them out as an installation in .hadoop/.
# Needs Java 17 and Maven.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
home=$(cd "$here/../.." && pwd)/.hadoop

rm -rf "$home"
mkdir -p "$home/bin" "$home/etc/hadoop" "$home/share/hadoop/tools/lib"
mvn --quiet --batch-mode --file "$here/pom.xml" \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies -DoutputDirectory="$home/lib"
cp "$home"/lib/hadoop-streaming-*.jar "$home/share/hadoop/tools/lib/"
cp "$here/log4j.properties" "$home/etc/hadoop/"
echo "<configuration/>" >"$home/etc/hadoop/core-site.xml"
install -m 755 "$here/hadoop" "$home/bin/"
printf '#!/bin/sh\nexec "$(dirname "$0")/hadoop" yarn "$@"\n' >"$home/bin/yarn"
chmod +x "$home/bin/yarn"
javac -proc:none -nowarn -cp "$home/lib/*" -d "$home/classes" "$here/MiniCluster.java"
echo "Hadoop is in $home"
