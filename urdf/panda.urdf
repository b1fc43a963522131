<?xml version="1.0"?>
<!--
  A Franka Emika Panda that holds a sponge, and a camera on a post beside it. Offsets and limits
  are the maker's published figures. Masses, inertias and damping are plausible round numbers, not
  identified on a robot, and the shapes are only a likeness.
-->
<robot name="panda">
  <material name="shell"><color rgba="0.93 0.93 0.93 1"/></material>
  <material name="grey"><color rgba="0.5 0.52 0.55 1"/></material>
  <material name="dark"><color rgba="0.14 0.14 0.16 1"/></material>
  <material name="sponge"><color rgba="0.95 0.82 0.2 1"/></material>

  <link name="panda_link0">
    <inertial>
      <origin xyz="-0.04 0 0.05"/><mass value="3"/>
      <inertia ixx="0.01" iyy="0.015" izz="0.015" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="-0.04 0 0.035"/><geometry><box size="0.22 0.18 0.07"/></geometry><material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 0 0.1"/><geometry><cylinder radius="0.062" length="0.08"/></geometry><material name="dark"/>
    </visual>
    <visual>
      <origin xyz="-0.04 0 -0.375"/><geometry><box size="0.26 0.26 0.75"/></geometry><material name="grey"/>
    </visual>
  </link>

  <joint name="panda_joint1" type="revolute">
    <parent link="panda_link0"/><child link="panda_link1"/>
    <origin xyz="0 0 0.333"/><axis xyz="0 0 1"/>
    <limit lower="-2.8973" upper="2.8973" velocity="2.175" effort="87"/>
    <dynamics damping="1"/>
  </joint>
  <link name="panda_link1">
    <inertial>
      <origin xyz="0 0 -0.06"/><mass value="5"/>
      <inertia ixx="0.04" iyy="0.04" izz="0.03" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.1"/><geometry><cylinder radius="0.06" length="0.2"/></geometry><material name="shell"/>
    </visual>
  </link>

  <joint name="panda_joint2" type="revolute">
    <parent link="panda_link1"/><child link="panda_link2"/>
    <origin xyz="0 0 0" rpy="-1.5707963 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-1.7628" upper="1.7628" velocity="2.175" effort="87"/>
    <dynamics damping="1"/>
  </joint>
  <link name="panda_link2">
    <inertial>
      <origin xyz="0 -0.04 0"/><mass value="1.5"/>
      <inertia ixx="0.03" iyy="0.02" izz="0.03" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0"/><geometry><cylinder radius="0.062" length="0.2"/></geometry><material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 -0.1 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.057" length="0.19"/></geometry><material name="shell"/>
    </visual>
  </link>

  <joint name="panda_joint3" type="revolute">
    <parent link="panda_link2"/><child link="panda_link3"/>
    <origin xyz="0 -0.316 0" rpy="1.5707963 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-2.8973" upper="2.8973" velocity="2.175" effort="87"/>
    <dynamics damping="1"/>
  </joint>
  <link name="panda_link3">
    <inertial>
      <origin xyz="0.03 0.03 -0.06"/><mass value="3.2"/>
      <inertia ixx="0.04" iyy="0.04" izz="0.02" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.125"/><geometry><cylinder radius="0.058" length="0.012"/></geometry><material name="dark"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.06"/><geometry><cylinder radius="0.056" length="0.12"/></geometry><material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0.02 0 0"/><geometry><sphere radius="0.06"/></geometry><material name="shell"/>
    </visual>
  </link>

  <joint name="panda_joint4" type="revolute">
    <parent link="panda_link3"/><child link="panda_link4"/>
    <origin xyz="0.0825 0 0" rpy="1.5707963 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-3.0718" upper="-0.0698" velocity="2.175" effort="87"/>
    <dynamics damping="1"/>
  </joint>
  <link name="panda_link4">
    <inertial>
      <origin xyz="-0.05 0.1 0.03"/><mass value="3.6"/>
      <inertia ixx="0.03" iyy="0.02" izz="0.03" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0"/><geometry><cylinder radius="0.057" length="0.18"/></geometry><material name="shell"/>
    </visual>
    <visual>
      <origin xyz="-0.065 0.02 0"/><geometry><sphere radius="0.058"/></geometry><material name="shell"/>
    </visual>
    <visual>
      <origin xyz="-0.0825 0.075 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.055" length="0.1"/></geometry><material name="shell"/>
    </visual>
  </link>

  <joint name="panda_joint5" type="revolute">
    <parent link="panda_link4"/><child link="panda_link5"/>
    <origin xyz="-0.0825 0.384 0" rpy="-1.5707963 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-2.8973" upper="2.8973" velocity="2.61" effort="12"/>
    <dynamics damping="0.3"/>
  </joint>
  <link name="panda_link5">
    <inertial>
      <origin xyz="0 0.04 -0.04"/><mass value="1.2"/>
      <inertia ixx="0.035" iyy="0.03" izz="0.015" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.255"/><geometry><cylinder radius="0.056" length="0.012"/></geometry><material name="dark"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.13"/><geometry><cylinder radius="0.045" length="0.25"/></geometry><material name="shell"/>
    </visual>
  </link>

  <joint name="panda_joint6" type="revolute">
    <parent link="panda_link5"/><child link="panda_link6"/>
    <origin xyz="0 0 0" rpy="1.5707963 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-0.0175" upper="3.7525" velocity="2.61" effort="12"/>
    <dynamics damping="0.3"/>
  </joint>
  <link name="panda_link6">
    <inertial>
      <origin xyz="0.06 0 0"/><mass value="1.7"/>
      <inertia ixx="0.012" iyy="0.014" izz="0.015" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0"/><geometry><cylinder radius="0.048" length="0.13"/></geometry><material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0.088 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.045" length="0.12"/></geometry><material name="shell"/>
    </visual>
  </link>

  <joint name="panda_joint7" type="revolute">
    <parent link="panda_link6"/><child link="panda_link7"/>
    <origin xyz="0.088 0 0" rpy="1.5707963 0 0"/><axis xyz="0 0 1"/>
    <limit lower="-2.8973" upper="2.8973" velocity="2.61" effort="12"/>
    <dynamics damping="0.3"/>
  </joint>
  <link name="panda_link7">
    <inertial>
      <origin xyz="0 0 0.07"/><mass value="0.7"/>
      <inertia ixx="0.012" iyy="0.012" izz="0.01" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.083"/><geometry><cylinder radius="0.042" length="0.048"/></geometry><material name="grey"/>
    </visual>
  </link>

  <joint name="panda_joint8" type="fixed">
    <parent link="panda_link7"/><child link="panda_link8"/>
    <origin xyz="0 0 0.107"/>
  </joint>
  <link name="panda_link8">
    <inertial>
      <origin xyz="0 0 0.035"/><mass value="0.2"/>
      <inertia ixx="0.0002" iyy="0.0002" izz="0.0001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.035"/><geometry><cylinder radius="0.016" length="0.07"/></geometry><material name="dark"/>
    </visual>
  </link>

  <!-- The middle of the face that touches the table. -->
  <joint name="sponge_joint" type="fixed">
    <parent link="panda_link8"/><child link="sponge_tip"/>
    <origin xyz="0 0 0.105"/>
  </joint>
  <link name="sponge_tip">
    <inertial>
      <origin xyz="0 0 -0.0175"/><mass value="0.02"/>
      <inertia ixx="1e-05" iyy="1e-05" izz="1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.0175"/><geometry><box size="0.04 0.05 0.035"/></geometry><material name="sponge"/>
    </visual>
  </link>

  <joint name="camera_post_joint" type="fixed">
    <parent link="panda_link0"/><child link="camera_post"/>
    <origin xyz="0.05 0.35 0"/>
  </joint>
  <link name="camera_post">
    <visual>
      <origin xyz="-0.05 0.03 0.1"/><geometry><cylinder radius="0.012" length="1.7"/></geometry><material name="grey"/>
    </visual>
  </link>

  <joint name="camera_joint" type="fixed">
    <parent link="camera_post"/><child link="camera_link"/>
    <origin xyz="0 0 0.95" rpy="0 1.05 -0.6"/>
  </joint>
  <link name="camera_link">
    <visual>
      <origin xyz="-0.035 0 0"/><geometry><box size="0.06 0.12 0.04"/></geometry><material name="dark"/>
    </visual>
  </link>

  <joint name="camera_optical_joint" type="fixed">
    <parent link="camera_link"/><child link="camera_optical_frame"/>
    <origin xyz="0 0 0" rpy="-1.5707963 0 -1.5707963"/>
  </joint>
  <link name="camera_optical_frame"/>
</robot>
