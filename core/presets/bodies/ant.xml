<!-- A four-legged walker with the dimensions, masses and motors of Gymnasium's Ant-v5. Its parts
     touch the floor but not each other. Listing those pairs spares MuJoCo the search for them, and
     gives them one margin in all of its versions. Legs are numbered anticlockwise from the front
     left. -->
<mujoco model="ant">
  <compiler angle="degree"/>
  <option timestep="0.01"/>
  <default>
    <joint type="hinge" armature="1" damping="1" limited="true"/>
    <geom type="capsule" size="0.08" density="5" contype="0" conaffinity="0" rgba="0.2 0.5 0.8 1"/>
    <pair condim="3" friction="1 1 0.5 0.5 0.5" margin="0.01"/>
    <motor gear="150" ctrllimited="true" ctrlrange="-1 1"/>
  </default>
  <worldbody>
    <geom name="floor" type="plane" size="0 0 1" rgba="0.85 0.85 0.85 1"/>
    <body name="torso" pos="0 0 0.75">
      <freejoint name="torso"/>
      <geom name="torso" type="sphere" size="0.25"/>
      <body name="stub_1">
        <geom name="stub_1" fromto="0 0 0 0.2 0.2 0"/>
        <body name="thigh_1" pos="0.2 0.2 0">
          <joint name="hip_1" axis="0 0 1" range="-30 30"/>
          <geom name="thigh_1" fromto="0 0 0 0.2 0.2 0"/>
          <body name="shin_1" pos="0.2 0.2 0">
            <joint name="ankle_1" axis="-1 1 0" range="30 70"/>
            <geom name="shin_1" fromto="0 0 0 0.4 0.4 0"/>
          </body>
        </body>
      </body>
      <body name="stub_2">
        <geom name="stub_2" fromto="0 0 0 -0.2 0.2 0"/>
        <body name="thigh_2" pos="-0.2 0.2 0">
          <joint name="hip_2" axis="0 0 1" range="-30 30"/>
          <geom name="thigh_2" fromto="0 0 0 -0.2 0.2 0"/>
          <body name="shin_2" pos="-0.2 0.2 0">
            <joint name="ankle_2" axis="1 1 0" range="-70 -30"/>
            <geom name="shin_2" fromto="0 0 0 -0.4 0.4 0"/>
          </body>
        </body>
      </body>
      <body name="stub_3">
        <geom name="stub_3" fromto="0 0 0 -0.2 -0.2 0"/>
        <body name="thigh_3" pos="-0.2 -0.2 0">
          <joint name="hip_3" axis="0 0 1" range="-30 30"/>
          <geom name="thigh_3" fromto="0 0 0 -0.2 -0.2 0"/>
          <body name="shin_3" pos="-0.2 -0.2 0">
            <joint name="ankle_3" axis="-1 1 0" range="-70 -30"/>
            <geom name="shin_3" fromto="0 0 0 -0.4 -0.4 0"/>
          </body>
        </body>
      </body>
      <body name="stub_4">
        <geom name="stub_4" fromto="0 0 0 0.2 -0.2 0"/>
        <body name="thigh_4" pos="0.2 -0.2 0">
          <joint name="hip_4" axis="0 0 1" range="-30 30"/>
          <geom name="thigh_4" fromto="0 0 0 0.2 -0.2 0"/>
          <body name="shin_4" pos="0.2 -0.2 0">
            <joint name="ankle_4" axis="1 1 0" range="30 70"/>
            <geom name="shin_4" fromto="0 0 0 0.4 -0.4 0"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <contact>
    <pair geom1="floor" geom2="torso"/>
    <pair geom1="floor" geom2="stub_1"/>
    <pair geom1="floor" geom2="thigh_1"/>
    <pair geom1="floor" geom2="shin_1"/>
    <pair geom1="floor" geom2="stub_2"/>
    <pair geom1="floor" geom2="thigh_2"/>
    <pair geom1="floor" geom2="shin_2"/>
    <pair geom1="floor" geom2="stub_3"/>
    <pair geom1="floor" geom2="thigh_3"/>
    <pair geom1="floor" geom2="shin_3"/>
    <pair geom1="floor" geom2="stub_4"/>
    <pair geom1="floor" geom2="thigh_4"/>
    <pair geom1="floor" geom2="shin_4"/>
  </contact>
  <actuator>
    <motor name="hip_1" joint="hip_1"/>
    <motor name="ankle_1" joint="ankle_1"/>
    <motor name="hip_2" joint="hip_2"/>
    <motor name="ankle_2" joint="ankle_2"/>
    <motor name="hip_3" joint="hip_3"/>
    <motor name="ankle_3" joint="ankle_3"/>
    <motor name="hip_4" joint="hip_4"/>
    <motor name="ankle_4" joint="ankle_4"/>
  </actuator>
</mujoco>
