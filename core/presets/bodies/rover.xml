<!-- A two-wheeled rover on an endless plane. The wheels are drawn but are not bodies: each is a
     force of 4 N s/m * (0.5 m/s * action - speed) at its site, and a third force resists slip. -->
<mujoco model="rover">
  <option timestep="0.02" gravity="0 0 0">
    <flag constraint="disable" contact="disable" gravity="disable"/>
  </option>
  <default>
    <geom contype="0" conaffinity="0"/>
    <general biastype="affine" gainprm="2" biasprm="0 0 -4" gear="1 0 0 0 0 0"
             ctrllimited="true" ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <body name="chassis" pos="0 0 0.05">
      <joint name="x" type="slide" axis="1 0 0"/>
      <joint name="y" type="slide" axis="0 1 0"/>
      <joint name="yaw" type="hinge" axis="0 0 1"/>
      <inertial pos="0 0 0" mass="1" diaginertia="0.01 0.01 0.01"/>
      <geom name="deck" type="box" pos="0.03 0 0" size="0.12 0.1 0.025" rgba="0.2 0.5 0.8 1"/>
      <geom name="left_wheel" type="cylinder" fromto="0 0.105 0 0 0.135 0" size="0.05"
            rgba="0.2 0.2 0.2 1"/>
      <geom name="right_wheel" type="cylinder" fromto="0 -0.105 0 0 -0.135 0" size="0.05"
            rgba="0.2 0.2 0.2 1"/>
      <site name="centre"/>
      <site name="left" pos="0 0.12 0"/>
      <site name="right" pos="0 -0.12 0"/>
    </body>
  </worldbody>
  <actuator>
    <general name="left" site="left"/>
    <general name="right" site="right"/>
    <general name="grip" site="centre" gear="0 1 0 0 0 0" gainprm="0" biasprm="0 0 -25"/>
  </actuator>
  <sensor>
    <gyro name="gyro" site="centre"/>
    <accelerometer name="accelerometer" site="centre"/>
  </sensor>
</mujoco>
