#!/bin/sh
# Compiles the adapter. The arguments are javac, java and the system's jars. The suite's own jars are
# in lib/, and if JUnit is among them, the system's are left out.
set -eu
javac=$1
java=$2
shift 2
mkdir -p lib classes
if [ -z "$(find lib -name 'junit*')" ] && [ $# -gt 0 ]; then
    cp -n "$@" lib || true
fi

compile() {
    "$javac" -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -proc:none -nowarn -cp 'classes:lib/*' -d classes "$@"
}
compile Adapter.java Report.java
# Either major version is enough.
compile JUnit4.java 2>/dev/null || true
compile JUnit5.java 2>/dev/null || true
"$java" -XX:-UsePerfData -cp 'classes:lib/*' tribunal.Adapter --check
