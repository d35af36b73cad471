// The peer: three.js and three-vrm, set up as they recommend. Run by scripts/in-browser.mjs, it saves a still and times
// a turntable. A light is [x, y, z, r, g, b] towards it; a camera is [x, y, z, target x, y, z, vertical degrees].
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OutlineEffect } from 'three/addons/effects/OutlineEffect.js';
import { VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';

const UP = new THREE.Vector3(0, 1, 0);
const round = (x) => Number(x.toFixed(4));

// Two bands, so that a lit face gets the full base colour, as it does with MToon.
function toonMaterial(source) {
  const gradientMap = new THREE.DataTexture(new Uint8Array([64, 255]), 2, 1, THREE.RedFormat);
  gradientMap.needsUpdate = true;
  const material = new THREE.MeshToonMaterial({ gradientMap });
  for (const key of ['color', 'map', 'normalMap', 'normalScale', 'emissive', 'emissiveMap', 'vertexColors',
    'side', 'transparent', 'opacity', 'alphaTest', 'depthWrite']) {
    if (source[key] !== undefined) material[key] = source[key];
  }
  return material;
}

async function loadModel(options) {
  const gltf = await new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)).loadAsync(`/files/${options.model}`);
  const { vrm } = gltf.userData;
  if (vrm) {
    // The speed-ups that three-vrm recommends, and VRM 0.x turned to face +Z.
    VRMUtils.removeUnnecessaryVertices(gltf.scene);
    VRMUtils.combineSkeletons(gltf.scene);
    VRMUtils.combineMorphs(vrm);
    VRMUtils.rotateVRM0(vrm);
    vrm.update(0);
  }
  gltf.scene.traverse((object) => {
    if (object.isLight) object.visible = false;
    if (!object.isMesh) return;
    object.castShadow = object.receiveShadow = true;
    object.frustumCulled = false;
    if (!vrm) {
      if (!object.geometry.attributes.normal) object.geometry.computeVertexNormals();
      object.material = toonMaterial(object.material);
    }
    for (const material of [object.material].flat()) if (material.isOutline) material.visible = options.outline;
  });
  gltf.scene.updateMatrixWorld(true);
  return { root: gltf.scene, isVrm: Boolean(vrm) };
}

function addLights(scene, lights, { center, radius }) {
  lights.forEach(([x, y, z, r, g, b], index) => {
    const light = new THREE.DirectionalLight(new THREE.Color(r, g, b), Math.PI);
    light.position.set(x, y, z).setLength(2 * radius).add(center);
    light.target.position.copy(center);
    scene.add(light, light.target);
    if (index > 0) return;
    light.castShadow = true;
    light.shadow.mapSize.set(2048, 2048);
    light.shadow.bias = -0.0005;
    light.shadow.normalBias = 0.004 * radius;
    light.shadow.autoUpdate = false; // only the camera moves, so the map is drawn once
    light.shadow.needsUpdate = true;
    Object.assign(light.shadow.camera,
      { left: -radius, right: radius, top: radius, bottom: -radius, near: radius, far: 3 * radius });
  });
}

// The whole bounding box from the front, with a 5% margin and a 30 degree vertical field of view.
function frontCamera(box, aspect) {
  const { x, y, z } = box.getCenter(new THREE.Vector3());
  const size = box.getSize(new THREE.Vector3());
  const distance = 1.05 * Math.max(size.y, size.x / aspect) / 2 / Math.tan(Math.PI / 12) + size.z / 2;
  return [x, y, z + distance, x, y, z, 30];
}

export async function run(given) {
  const options = {
    size: [1920, 1080], frames: 0, lights: [[-0.5, 0.6, 0.62, 1, 1, 1]], aa: true, shadows: true, outline: true, ...given,
  };
  const [width, height] = options.size;
  const renderer = new THREE.WebGLRenderer({ antialias: options.aa, alpha: true });
  renderer.setSize(width, height, false);
  renderer.shadowMap.enabled = options.shadows;
  const gl = renderer.getContext();

  const { root, isVrm } = await loadModel(options);
  const scene = new THREE.Scene().add(root);
  const box = new THREE.Box3().setFromObject(root, true);
  const sphere = box.getBoundingSphere(new THREE.Sphere());
  addLights(scene, options.lights, sphere);

  const view = options.camera ?? frontCamera(box, width / height);
  const target = new THREE.Vector3().fromArray(view, 3);
  const offset = new THREE.Vector3().fromArray(view).sub(target);
  const camera = new THREE.PerspectiveCamera(view[6], width / height,
    offset.length() / 20, offset.length() + 4 * sphere.radius);
  const drawer = !isVrm && options.outline ? new OutlineEffect(renderer) : renderer;

  function draw(angle) {
    camera.position.copy(offset).applyAxisAngle(UP, angle).add(target);
    camera.lookAt(target);
    drawer.render(scene, camera);
  }
  
  draw(0); // also the warm-up: every shader is compiled here
  const body = await new Promise((resolve) => renderer.domElement.toBlob(resolve, 'image/png'));
  const seconds = Number(await (await fetch(`/files/${options.out}`, { method: 'POST', body })).text());

  const pixels = new Uint8Array(width * height * 4);
  const times = [];
  for (let frame = 0; frame < options.frames; frame++) {
    const start = performance.now();
    draw(2 * Math.PI * frame / options.frames);
    gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    times.push(performance.now() - start);
  }
  times.sort((a, b) => a - b);
  const name = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
  return {
    frame_ms: times.length ? round(times[times.length >> 1]) : null,
    total_s: round(seconds),
    camera: view.map(round),
    samples: gl.getParameter(gl.SAMPLES),
    renderer: `three.js r${THREE.REVISION}, ${name}`,
  };
}
