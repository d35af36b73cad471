// Plays a VRMA on a VRM in three-vrm, and gives each node's position at each of `times`.
import * as THREE from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { VRMLoaderPlugin, VRMUtils } from '@pixiv/three-vrm';
import { VRMAnimationLoaderPlugin, createVRMAnimationClip } from '@pixiv/three-vrm-animation';

// three-vrm drops the turn of a bone that the model lacks, where the specification gives it to the bone's children.
function passOnUpperChest(tracks) {
  const chest = tracks.get('upperChest').createInterpolant();
  for (const { times, values } of ['neck', 'leftShoulder', 'rightShoulder'].map((bone) => tracks.get(bone))) {
    times.forEach((time, i) => THREE.Quaternion.multiplyQuaternionsFlat(values, 4 * i, chest.evaluate(time), 0, values, 4 * i));
  }
}

export async function run({ model, clip, times }) {
  const loader = new GLTFLoader()
    .register((parser) => new VRMLoaderPlugin(parser))
    .register((parser) => new VRMAnimationLoaderPlugin(parser));
  const gltf = await loader.loadAsync(`/files/${model}`);
  const { vrm } = gltf.userData;
  VRMUtils.rotateVRM0(vrm);
  const [animation] = (await loader.loadAsync(`/files/${clip}`)).userData.vrmAnimations;
  if (!vrm.humanoid.getRawBone('upperChest')) passOnUpperChest(animation.humanoidTracks.rotation);
  const mixer = new THREE.AnimationMixer(vrm.scene);
  mixer.clipAction(createVRMAnimationClip(animation, vrm)).play();
  const nodes = await gltf.parser.getDependencies('node');
  let step = 0;
  return times.map((time) => {
    for (; step <= Math.round(time * 60); step++) {
      mixer.setTime(step / 60);
      vrm.humanoid.update();
      vrm.scene.updateMatrixWorld(true);
      vrm.update(1 / 60);
    }
    return nodes.map((node) => node.getWorldPosition(new THREE.Vector3()).toArray());
  });
}
