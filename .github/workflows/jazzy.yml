# Not yet run: written without access to GitHub's runners or to the image.
name: Jazzy

on: [push, pull_request]

jobs:
  build-and-test:
    runs-on: ubuntu-24.04
    container: ros:jazzy
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
    steps:
      - uses: actions/checkout@v4
        with:
          path: src/dab_lfd

      - name: Install what package.xml names
        run: |
          apt-get update
          rosdep update --rosdistro jazzy
          rosdep install --from-paths src --ignore-src --filter-for-installers apt -y

      - name: Build with colcon
        run: |
          source /opt/ros/jazzy/setup.bash
          colcon build

      - name: Test against this ROS
        run: |
          source /opt/ros/jazzy/setup.bash
          make -C src/dab_lfd test
