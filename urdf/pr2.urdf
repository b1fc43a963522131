<?xml version="1.0"?>
<!--
  A PR2's torso, head, Kinect2 and right arm, holding a sponge. Offsets and limits are the figures
  of pr2_description (Willow Garage, BSD). Masses, inertias and damping are plausible round
  numbers, not identified on a robot, and the shapes are only a likeness.
-->
<robot name="pr2">
  <material name="shell"><color rgba="0.9 0.9 0.9 1"/></material>
  <material name="grey"><color rgba="0.5 0.52 0.55 1"/></material>
  <material name="dark"><color rgba="0.14 0.14 0.16 1"/></material>
  <material name="sponge"><color rgba="0.95 0.82 0.2 1"/></material>

  <link name="base_link">
    <inertial>
      <origin xyz="0 0 0.2"/><mass value="116"/>
      <inertia ixx="5.7" iyy="5.7" izz="3.7" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0.13"/><geometry><box size="0.65 0.65 0.24"/></geometry><material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0 0 -0.015"/><geometry><box size="0.6 0.6 0.06"/></geometry><material name="dark"/>
    </visual>
    <visual>
      <origin xyz="-0.16 0 0.55"/><geometry><box size="0.24 0.3 0.62"/></geometry><material name="grey"/>
    </visual>
  </link>

  <joint name="torso_lift_joint" type="prismatic">
    <parent link="base_link"/><child link="torso_lift_link"/>
    <origin xyz="-0.05 0 0.739675"/><axis xyz="0 0 1"/>
    <limit lower="0" upper="0.33" velocity="0.013" effort="10000"/>
  </joint>
  <link name="torso_lift_link">
    <inertial>
      <origin xyz="-0.1 0 -0.09"/><mass value="36"/>
      <inertia ixx="2.8" iyy="2.5" izz="0.5" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="-0.12 0 0"/><geometry><box size="0.28 0.38 0.56"/></geometry><material name="shell"/>
    </visual>
    <visual>
      <origin xyz="-0.06 0 0.24"/><geometry><box size="0.34 0.56 0.1"/></geometry><material name="shell"/>
    </visual>
    <visual>
      <origin xyz="-0.017 0 0.33"/><geometry><cylinder radius="0.07" length="0.1"/></geometry><material name="dark"/>
    </visual>
    <visual>
      <origin xyz="0 0.188 -0.08"/><geometry><cylinder radius="0.115" length="0.54"/></geometry><material name="shell"/>
    </visual>
  </link>

  <joint name="head_pan_joint" type="revolute">
    <parent link="torso_lift_link"/><child link="head_pan_link"/>
    <origin xyz="-0.01707 0 0.38145"/><axis xyz="0 0 1"/>
    <limit lower="-3.007" upper="3.007" velocity="6" effort="2.645"/>
  </joint>
  <link name="head_pan_link">
    <inertial>
      <origin xyz="0 0 0.03"/><mass value="6.3"/>
      <inertia ixx="0.03" iyy="0.03" izz="0.03" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0.068 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.045" length="0.2"/></geometry><material name="grey"/>
    </visual>
  </link>

  <joint name="head_tilt_joint" type="revolute">
    <parent link="head_pan_link"/><child link="head_tilt_link"/>
    <origin xyz="0.068 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.4712" upper="1.3963" velocity="5" effort="18"/>
  </joint>
  <link name="head_tilt_link">
    <inertial>
      <origin xyz="0 0 0.08"/><mass value="4.5"/>
      <inertia ixx="0.03" iyy="0.02" izz="0.03" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="-0.02 0 0.1"/><geometry><box size="0.18 0.3 0.11"/></geometry><material name="shell"/>
    </visual>
    <visual>
      <origin xyz="0.07 0 0.1"/><geometry><box size="0.012 0.26 0.07"/></geometry><material name="dark"/>
    </visual>
    <visual>
      <origin xyz="0.078 0.05 0.1" rpy="0 1.5707963 0"/><geometry><cylinder radius="0.018" length="0.008"/></geometry><material name="grey"/>
    </visual>
    <visual>
      <origin xyz="0.078 -0.05 0.1" rpy="0 1.5707963 0"/><geometry><cylinder radius="0.018" length="0.008"/></geometry><material name="grey"/>
    </visual>
  </link>

  <joint name="head_plate_frame_joint" type="fixed">
    <parent link="head_tilt_link"/><child link="head_plate_frame"/>
    <origin xyz="0.0232 0 0.0645"/>
  </joint>
  <link name="head_plate_frame"/>

  <joint name="head_mount_kinect2_joint" type="fixed">
    <parent link="head_plate_frame"/><child link="head_mount_kinect2_link"/>
    <origin xyz="-0.137376 0 0.091746"/>
  </joint>
  <link name="head_mount_kinect2_link">
    <visual>
      <origin xyz="-0.03 0 0.06"/><geometry><box size="0.07 0.08 0.14"/></geometry><material name="grey"/>
    </visual>
    <visual>
      <origin xyz="-0.068 0 0.155"/><geometry><box size="0.066 0.25 0.045"/></geometry><material name="dark"/>
    </visual>
  </link>

  <joint name="head_mount_kinect2_ir_joint" type="fixed">
    <parent link="head_mount_kinect2_link"/><child link="head_mount_kinect2_ir_link"/>
    <origin xyz="-0.032267 -0.0475 0.155"/>
  </joint>
  <link name="head_mount_kinect2_ir_link"/>

  <joint name="head_mount_kinect2_rgb_joint" type="fixed">
    <parent link="head_mount_kinect2_ir_link"/><child link="head_mount_kinect2_rgb_link"/>
    <origin xyz="0 -0.05175 0"/>
  </joint>
  <link name="head_mount_kinect2_rgb_link"/>

  <joint name="head_mount_kinect2_ir_optical_joint" type="fixed">
    <parent link="head_mount_kinect2_ir_link"/><child link="head_mount_kinect2_ir_optical_frame"/>
    <origin xyz="0 0 0" rpy="-1.5707963 0 -1.5707963"/>
  </joint>
  <link name="head_mount_kinect2_ir_optical_frame"/>

  <joint name="head_mount_kinect2_rgb_optical_joint" type="fixed">
    <parent link="head_mount_kinect2_rgb_link"/><child link="head_mount_kinect2_rgb_optical_frame"/>
    <origin xyz="0 0 0" rpy="-1.5707963 0 -1.5707963"/>
  </joint>
  <link name="head_mount_kinect2_rgb_optical_frame"/>

  <joint name="r_shoulder_pan_joint" type="revolute">
    <parent link="torso_lift_link"/><child link="r_shoulder_pan_link"/>
    <origin xyz="0 -0.188 0"/><axis xyz="0 0 1"/>
    <limit lower="-2.2854" upper="0.7146" velocity="2.088" effort="30"/>
    <dynamics damping="2"/>
  </joint>
  <link name="r_shoulder_pan_link">
    <inertial>
      <origin xyz="0 0 -0.1"/><mass value="25"/>
      <inertia ixx="0.85" iyy="0.85" izz="0.27" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 -0.08"/><geometry><cylinder radius="0.115" length="0.54"/></geometry><material name="shell"/>
    </visual>
  </link>

  <joint name="r_shoulder_lift_joint" type="revolute">
    <parent link="r_shoulder_pan_link"/><child link="r_shoulder_lift_link"/>
    <origin xyz="0.1 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-0.5236" upper="1.3963" velocity="2.082" effort="30"/>
    <dynamics damping="2"/>
  </joint>
  <link name="r_shoulder_lift_link">
    <inertial>
      <origin xyz="0.02 0 0"/><mass value="2.7"/>
      <inertia ixx="0.02" iyy="0.02" izz="0.02" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.085" length="0.17"/></geometry><material name="grey"/>
    </visual>
  </link>

  <joint name="r_upper_arm_roll_joint" type="revolute">
    <parent link="r_shoulder_lift_link"/><child link="r_upper_arm_roll_link"/>
    <origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit lower="-3.9" upper="0.8" velocity="3.27" effort="30"/>
    <dynamics damping="0.5"/>
  </joint>
  <link name="r_upper_arm_roll_link">
    <inertial>
      <origin xyz="0.21 0 0"/><mass value="6"/>
      <inertia ixx="0.025" iyy="0.08" izz="0.08" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0.21 0 0" rpy="0 1.5707963 0"/><geometry><cylinder radius="0.065" length="0.32"/></geometry><material name="shell"/>
    </visual>
  </link>

  <joint name="r_elbow_flex_joint" type="revolute">
    <parent link="r_upper_arm_roll_link"/><child link="r_elbow_flex_link"/>
    <origin xyz="0.4 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.3213" upper="0" velocity="3.3" effort="30"/>
    <dynamics damping="1"/>
  </joint>
  <link name="r_elbow_flex_link">
    <inertial>
      <origin xyz="0.01 0 0"/><mass value="1.9"/>
      <inertia ixx="0.004" iyy="0.004" izz="0.004" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.062" length="0.135"/></geometry><material name="grey"/>
    </visual>
  </link>

  <joint name="r_forearm_roll_joint" type="continuous">
    <parent link="r_elbow_flex_link"/><child link="r_forearm_roll_link"/>
    <origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit velocity="3.6" effort="30"/>
    <dynamics damping="0.2"/>
  </joint>
  <link name="r_forearm_roll_link">
    <inertial>
      <origin xyz="0.18 0 0"/><mass value="2.6"/>
      <inertia ixx="0.014" iyy="0.026" izz="0.026" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0.17 0 0" rpy="0 1.5707963 0"/><geometry><cylinder radius="0.047" length="0.26"/></geometry><material name="shell"/>
    </visual>
  </link>

  <joint name="r_wrist_flex_joint" type="revolute">
    <parent link="r_forearm_roll_link"/><child link="r_wrist_flex_link"/>
    <origin xyz="0.321 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-2.18" upper="0" velocity="3.078" effort="10"/>
    <dynamics damping="0.2"/>
  </joint>
  <link name="r_wrist_flex_link">
    <inertial>
      <origin xyz="0 0 0"/><mass value="0.6"/>
      <inertia ixx="0.001" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.038" length="0.08"/></geometry><material name="grey"/>
    </visual>
  </link>

  <joint name="r_wrist_roll_joint" type="continuous">
    <parent link="r_wrist_flex_link"/><child link="r_wrist_roll_link"/>
    <origin xyz="0 0 0"/><axis xyz="1 0 0"/>
    <limit velocity="3.6" effort="10"/>
    <dynamics damping="0.2"/>
  </joint>
  <link name="r_wrist_roll_link">
    <inertial>
      <origin xyz="0.08 0 0"/><mass value="1"/>
      <inertia ixx="0.01" iyy="0.012" izz="0.012" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="0.04 0 0" rpy="0 1.5707963 0"/><geometry><cylinder radius="0.028" length="0.04"/></geometry><material name="dark"/>
    </visual>
    <visual>
      <origin xyz="0.085 0 0"/><geometry><box size="0.07 0.085 0.048"/></geometry><material name="grey"/>
    </visual>
    <visual>
      <origin xyz="0.15 0.018 0"/><geometry><box size="0.075 0.014 0.022"/></geometry><material name="dark"/>
    </visual>
    <visual>
      <origin xyz="0.15 -0.018 0"/><geometry><box size="0.075 0.014 0.022"/></geometry><material name="dark"/>
    </visual>
  </link>

  <joint name="r_gripper_tool_joint" type="fixed">
    <parent link="r_wrist_roll_link"/><child link="r_gripper_tool_frame"/>
    <origin xyz="0.18 0 0"/>
  </joint>
  <link name="r_gripper_tool_frame"/>

  <!-- The middle of the face that touches the table. -->
  <joint name="sponge_joint" type="fixed">
    <parent link="r_gripper_tool_frame"/><child link="sponge_tip"/>
    <origin xyz="0.03 0 0"/>
  </joint>
  <link name="sponge_tip">
    <inertial>
      <origin xyz="-0.0175 0 0"/><mass value="0.02"/>
      <inertia ixx="1e-05" iyy="1e-05" izz="1e-05" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual>
      <origin xyz="-0.0175 0 0"/><geometry><box size="0.035 0.05 0.04"/></geometry><material name="sponge"/>
    </visual>
  </link>
</robot>
