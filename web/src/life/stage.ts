// A MuJoCo body in three dimensions. This is a bundle of its own, so it imports only types from
// the rest. MuJoCo's z is up, and its capsules and cylinders lie along z.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import type { Geom, Scene } from "../api/types";

const FLOATS_PER_GEOM = 7;
const GRID_CELLS = 24;

function geometryOf({ type, size: [x, y, z], vertices, faces }: Geom): THREE.BufferGeometry {
  if (vertices && faces) {
    const mesh = new THREE.BufferGeometry().setIndex(faces);
    return mesh.setAttribute("position", new THREE.Float32BufferAttribute(vertices, 3));
  }
  switch (type) {
    case "sphere":
      return new THREE.SphereGeometry(x, 20, 14);
    case "ellipsoid":
      return new THREE.SphereGeometry(1, 20, 14).scale(x, y, z);
    case "capsule":
      return new THREE.CapsuleGeometry(x, 2 * y, 5, 12).rotateX(Math.PI / 2);
    case "cylinder":
      return new THREE.CylinderGeometry(x, x, 2 * y, 20).rotateX(Math.PI / 2);
    default:
      return new THREE.BoxGeometry(2 * x, 2 * y, 2 * z);
  }
}

function meshOf(geom: Geom) {
  const [red, green, blue, opacity] = geom.rgba;
  const color = new THREE.Color().setRGB(red, green, blue, THREE.SRGBColorSpace);
  const look = { color, opacity, transparent: opacity < 1, flatShading: geom.type === "mesh" };
  return new THREE.Mesh(geometryOf(geom), new THREE.MeshLambertMaterial(look));
}

/** Cell by cell, since some renderers drop a long line that passes behind the camera. */
function makeGrid() {
  const ends: number[] = [];
  for (let x = -GRID_CELLS / 2; x < GRID_CELLS / 2; x++)
    for (let y = -GRID_CELLS / 2; y < GRID_CELLS / 2; y++)
      ends.push(x, y, 0, x + 1, y, 0, x, y, 0, x, y + 1, 0);
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.Float32BufferAttribute(ends, 3));
  return new THREE.LineSegments(geometry, new THREE.LineBasicMaterial());
}

/** The ground is shown by the grid. */
const isGround = ({ type }: Geom) => type === "plane" || type === "height_field";

export class Stage {
  /** Rises when the viewer turns or zooms the camera. */
  moves = 0;
  private readonly renderer: THREE.WebGLRenderer;
  private readonly world = new THREE.Scene();
  private readonly camera = new THREE.PerspectiveCamera(35);
  private readonly controls: OrbitControls;
  private readonly meshes: (ReturnType<typeof meshOf> | undefined)[];
  private readonly target?: ReturnType<typeof meshOf>;
  private readonly grid = makeGrid();
  private readonly fog = new THREE.Fog(0);
  private readonly hasGround: boolean;
  private reach = 0;

  /** Throws if the browser has no WebGL. */
  constructor(canvas: HTMLCanvasElement, { geoms = [], target_radius_m: radius }: Scene) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.camera.up.set(0, 0, 1);
    this.controls = new OrbitControls(this.camera, canvas);
    this.controls.enablePan = false;
    this.controls.addEventListener("change", () => this.moves++);
    canvas.style.touchAction = "pan-y";

    this.hasGround = geoms.some(isGround);
    this.meshes = geoms.map((geom) => (isGround(geom) ? undefined : meshOf(geom)));
    if (radius)
      this.target = meshOf({ type: "sphere", size: [radius, 0, 0], rgba: [1, 0.55, 0.1, 0.6] });
    const sun = new THREE.DirectionalLight(0xffffff, 1.8);
    sun.position.set(1, -2, 3);
    this.world.fog = this.fog;
    this.world.add(sun, new THREE.AmbientLight(0xffffff, 1.3), this.grid);
    for (const mesh of [...this.meshes, this.target]) if (mesh) this.world.add(mesh);
  }

  /** Returns the box around the body. */
  private place(pose: number[]) {
    const box = new THREE.Box3();
    this.meshes.forEach((mesh, i) => {
      const at = FLOATS_PER_GEOM * i;
      const [w = 1, x = 0, y = 0, z = 0] = pose.slice(at + 3, at + FLOATS_PER_GEOM);
      mesh?.position.fromArray(pose, at);
      mesh?.quaternion.set(x, y, z, w).normalize();
      if (mesh) box.expandByObject(mesh);
    });
    this.target?.position.fromArray(pose, FLOATS_PER_GEOM * this.meshes.length);
    return box;
  }

  /** Stands back far enough for the body and the farthest target yet, with a grid to suit. */
  private frame(body: THREE.Box3) {
    const toTarget = this.target?.position.distanceTo(body.getCenter(new THREE.Vector3())) ?? 0;
    const reach = Math.max(body.getSize(new THREE.Vector3()).length() * 0.75, 0.7 * toTarget, 0.05);
    if (reach <= this.reach * 1.15 || this.moves > 0) return;
    if (!this.reach) this.grid.position.z = this.hasGround ? 0 : body.min.z;
    this.reach = reach;
    const centre = body.getCenter(this.controls.target);
    this.camera.position.set(1, -2.2, 1.7).multiplyScalar(reach).add(centre);
    Object.assign(this.camera, { near: reach / 50, far: reach * 100 });
    this.grid.scale.setScalar(2 ** Math.round(Math.log2(reach / 3)));
  }

  /** The camera trails the body, and cuts to it after a jump. The grid moves by whole cells. */
  private follow(body: THREE.Box3) {
    const focus = body.getCenter(new THREE.Vector3());
    if (this.target) focus.lerp(this.target.position, 0.45);
    const distance = this.controls.getDistance();
    const shift = focus.sub(this.controls.target);
    shift.multiplyScalar(shift.length() > distance / 6 ? 1 : 0.08);
    this.controls.target.add(shift);
    this.camera.position.add(shift);
    this.camera.lookAt(this.controls.target);
    const cell = this.grid.scale.x;
    for (const axis of ["x", "y"] as const)
      this.grid.position[axis] = cell * Math.round(this.controls.target[axis] / cell);
    Object.assign(this.fog, { near: distance + 2 * cell, far: distance + 9 * cell });
  }

  draw(pose: number[], width: number, height: number, background: string, lines: string) {
    const body = this.place(pose);
    this.frame(body);
    this.follow(body);
    const size = this.renderer.getSize(new THREE.Vector2());
    if (size.x !== width || size.y !== height)
      this.renderer.setDrawingBufferSize(width, height, devicePixelRatio);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.renderer.setClearColor(background);
    this.fog.color.set(background);
    this.grid.material.color.set(lines);
    this.renderer.render(this.world, this.camera);
  }

  dispose() {
    for (const mesh of [...this.meshes, this.target, this.grid]) {
      mesh?.geometry.dispose();
      mesh?.material.dispose();
    }
    this.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}
