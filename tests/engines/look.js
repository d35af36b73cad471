// Draws an export for three.js, and saves the picture: by its own page, or else on the original model in three-vrm.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';

async function byItsPage(folder, size) {
  const frame = Object.assign(document.createElement('iframe'), { src: `/files/${folder}/index.html`, width: size, height: size });
  document.body.append(frame);
  for (let tries = 0; tries < 1200 && !frame.contentDocument.querySelector('canvas'); tries++) {
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return frame.contentDocument.querySelector('canvas');
}

async function loseAndRestoreContext(canvas) {
  const extension = canvas.getContext('webgl2').getExtension('WEBGL_lose_context');
  const after = (event) => new Promise((resolve) => canvas.addEventListener(event, () => setTimeout(resolve)));
  await Promise.all([after('webglcontextlost'), extension.loseContext()]);
  await Promise.all([after('webglcontextrestored'), extension.restoreContext()]);
}

// With no folder, three-vrm's own MToon draws it under one white light.
async function inThreeVrm(folder, size, model, view) {
  const gltf = await new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser)).loadAsync(`/files/${model}`);
  VRMUtils.rotateVRM0(gltf.userData.vrm);
  gltf.userData.vrm.materials.forEach((material) => material.update?.(0));
  const camera = new THREE.OrthographicCamera(-view.half, view.half, view.half, -view.half, 1, 20);
  camera.position.fromArray(view.position);
  const light = new THREE.DirectionalLight(0xffffff, Math.PI);
  light.position.fromArray(view.light);
  if (folder) (await (await import(`/files/${folder}/ramptoon.js`)).applyLook(gltf)).update(camera);
  const renderer = new THREE.WebGLRenderer({ antialias: true, alpha: true, preserveDrawingBuffer: true });
  renderer.setSize(size, size);
  renderer.render(new THREE.Scene().add(gltf.scene, light), camera);
  return renderer.domElement;
}

export async function run({ size, shots }) {
  for (const { folder, model, view, out, losesContext } of shots) {
    const canvas = model ? await inThreeVrm(folder, size, model, view) : await byItsPage(folder, size);
    if (losesContext) await loseAndRestoreContext(canvas);
    await fetch(`/files/${out}`, { method: 'POST', body: await new Promise((resolve) => canvas.toBlob(resolve)) });
  }
  return shots.length;
}
