name: Libraries package
description: Builds one target's libraries package on Ubuntu, and uploads it as the artifact libraries-TARGET.

inputs:
  target:
    description: As for --target
    required: true

runs:
  using: composite
  steps:
    - id: cache
      uses: actions/cache@v4
      with:
        path: libraries/${{ inputs.target }}/*.tgz
        key: libraries-${{ inputs.target }}-${{ hashFiles('package.json', 'scripts/libraries/**', 'runtime/extensions/*/manifest.json') }}
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: mlugg/setup-zig@v2
      with:
        version: 0.15.2
        use-cache: false
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        TARGET: ${{ inputs.target }}
      run: |
        sudo apt-get update -qq
        sudo apt-get install -y -qq autoconf automake cmake libltdl-dev libtool make perl tcl
        npm ci --ignore-scripts
        npm run libraries -- --target "$TARGET"
    - uses: actions/upload-artifact@v4
      with:
        name: libraries-${{ inputs.target }}
        path: libraries/${{ inputs.target }}/*.tgz
        if-no-files-found: error
