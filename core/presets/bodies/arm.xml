<!-- A two-link arm in the horizontal plane, with a torque motor of 1 N m at each joint. -->
<mujoco model="arm">
  <compiler angle="radian"/>
  <option timestep="0.02" gravity="0 0 0">
    <flag contact="disable" gravity="disable"/>
  </option>
  <default>
    <joint type="hinge" axis="0 0 1" damping="0.5" armature="0.01" limited="true"
           solreflimit="0.04 1"/>
    <geom type="capsule" size="0.02" mass="0.3" contype="0" conaffinity="0" rgba="0.2 0.5 0.8 1"/>
    <motor ctrllimited="true" ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <body name="upper_arm" pos="0 0 0.05">
      <joint name="shoulder" range="-1.5 1.5"/>
      <geom name="upper_arm" fromto="0 0 0 0.3 0 0"/>
      <body name="forearm" pos="0.3 0 0">
        <joint name="elbow" range="0.3 2.7"/>
        <geom name="forearm" fromto="0 0 0 0.3 0 0"/>
        <site name="tip" pos="0.3 0 0"/>
      </body>
    </body>
  </worldbody>
  <actuator>
    <motor name="shoulder" joint="shoulder"/>
    <motor name="elbow" joint="elbow"/>
  </actuator>
</mujoco>
