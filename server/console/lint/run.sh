#!/usr/bin/env bash
# Checks the console's format, types and lint, with tools pinned here and installed under build/.
set -euo pipefail
cd "$(dirname "$0")/../../.."

lint_directory=server/console/lint
tools_directory=build/console-lint
mkdir -p $tools_directory
cp $lint_directory/{package.json,package-lock.json,eslint.config.js} $tools_directory
npm ci --prefix $tools_directory --engine-strict --ignore-scripts --no-audit --no-fund \
  --prefer-offline --loglevel error

PATH=$tools_directory/node_modules/.bin:$PATH
prettier --print-width 100 --check 'server/console/page/*.{css,js,ts}'
tsc --project $lint_directory
eslint --config $tools_directory/eslint.config.js server/console/page
