#!/bin/bash
# Gradescope runs this once, as root, to build the image. Add any packages that your students may import.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive

apt-get update
apt-get install -y --no-install-recommends gcc g++ libc6-dev make python3 nodejs rustc cargo
# Ubuntu 22.04's default Java is 11, which lacks records and switch expressions.
apt-get install -y --no-install-recommends openjdk-17-jdk-headless ||
    apt-get install -y --no-install-recommends default-jdk-headless

# A grader that cannot start should fail the image's build, not every submission.
bash "$(dirname "$0")/run_autograder" --doctor
