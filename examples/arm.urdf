<?xml version="1.0"?>
<!-- An arm on a post. Swung far enough at the elbow, its forearm meets the post. -->
<robot name="arm">
  <link name="post">
    <collision>
      <origin xyz="0 0 0.25"/>
      <geometry><cylinder radius="0.05" length="0.5"/></geometry>
    </collision>
  </link>
  <link name="upper_arm">
    <collision>
      <origin xyz="0.15 0 0"/>
      <geometry><box size="0.3 0.04 0.04"/></geometry>
    </collision>
  </link>
  <link name="forearm">
    <collision>
      <origin xyz="0.2 0 0"/>
      <geometry><box size="0.4 0.04 0.04"/></geometry>
    </collision>
  </link>
  <joint name="shoulder" type="continuous">
    <parent link="post"/>
    <child link="upper_arm"/>
    <origin xyz="0 0 0.52"/>
    <axis xyz="0 0 1"/>
  </joint>
  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/>
    <child link="forearm"/>
    <origin xyz="0.3 0 0"/>
    <axis xyz="0 1 0"/>
    <limit lower="-2.8" upper="2.8" effort="10" velocity="1"/>
  </joint>
</robot>
