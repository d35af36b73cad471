// The measurements behind bench/run. Machines are noisy, so things that are compared take turns, and medians are kept.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const ROUNDS = 5;
const work = fs.mkdtempSync(path.join(os.tmpdir(), 'ramptoon-bench-'));
process.on('exit', () => fs.rmSync(work, { recursive: true }));
const file = (name) => path.join(work, name);
const models = path.resolve('../shared/models');
const girl = `${models}/anime/girl.vrm`;
const dance = `${models}/anim/ual_Dance_Loop.vrma`;
fs.symlinkSync(girl, file('girl.vrm'));

/** The command's last line of JSON, with its wall time and peak memory. */
function run(...command) {
  const start = performance.now();
  const result = spawnSync('/usr/bin/time', ['-f', '%M', '-o', file('peak'), ...command], { encoding: 'utf8' });
  if (result.status !== 0) throw new Error(`${command.join(' ')}\n${result.stderr}`);
  const json = JSON.parse(result.stdout.split('\n').findLast((line) => line.startsWith('{')));
  return { ...json, wall_ms: performance.now() - start, mb: Number(fs.readFileSync(file('peak'), 'utf8')) / 1024 };
}

const render = (...options) => run('build/release/bin/ramptoon', 'render', '--stats', '-o', file('{frame}.png'),
  ...(options.includes('--device') ? [] : ['--device', 'cpu']), ...options);
const turntable = (device, height, ...settings) => run('build/release/bin/frames_bench', device, height, girl, ...settings);
const threeVrm = (options) => run('node', 'scripts/in-browser.mjs', 'bench/three-vrm.js', work,
  JSON.stringify({ model: 'girl.vrm', out: 'peer.png', frames: 8, ...options }));

/** Runs each trial in turn, round after round, and gives the median of each of its figures. */
function medians(trials, rounds = ROUNDS) {
  const runs = Array.from({ length: rounds }, () => Object.values(trials).map((trial) => trial()));
  return Object.fromEntries(Object.keys(trials).map((name, i) => [name, Object.fromEntries(Object.keys(runs[0][i])
    .map((key) => [key, runs.map((round) => round[i][key]).sort((a, b) => a - b)[rounds >> 1]]))]));
}

const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
const mb = (value) => `${value.toFixed(0)} MB`;
const times = (a, b) => `${(a / b).toFixed(a / b < 2 ? 2 : 1)}x`;
const table = (head, ...rows) => console.log([head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |\n`).join(''));

function look(text) {
  const name = file(`${fs.readdirSync(work).length}.toml`);
  fs.writeFileSync(name, text);
  return name;
}

/** Girls in rows of ten, less the first few where the command adds those. */
const crowd = (count, given = 0) => look(Array.from({ length: count }, (_, i) =>
  `[[models]]\nfile = '${girl}'\nposition = [${(i % 10) * 0.7}, ${Math.floor(i / 10) * 1.7}, 0]\n`).slice(given).join(''));

/** A bumpy square of about that many triangles. */
function terrain(triangles) {
  const side = Math.round(Math.sqrt(triangles / 2)) + 1;
  const points = Float32Array.from({ length: 3 * side * side }, (_, i) => {
    const [x, y] = [Math.floor(i / 3) % side / side, Math.floor(i / 3 / side) / side];
    return [x, y, 0.03 * Math.sin(20 * x) * Math.sin(20 * y)][i % 3];
  });
  const indices = Uint32Array.from({ length: 6 * (side - 1) ** 2 }, (_, i) => {
    const cell = Math.floor(i / 6);
    return cell + Math.floor(cell / (side - 1)) + [0, 1, side, 1, side + 1, side][i % 6];
  });
  const name = file(`terrain-${triangles}`);
  fs.writeFileSync(`${name}.bin`, Buffer.concat([Buffer.from(points.buffer), Buffer.from(indices.buffer)]));
  fs.writeFileSync(`${name}.gltf`, JSON.stringify({
    asset: { version: '2.0' }, nodes: [{ mesh: 0 }], meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    buffers: [{ uri: `terrain-${triangles}.bin` }], bufferViews: [{ buffer: 0, byteLength: points.byteLength + indices.byteLength }],
    accessors: [{ bufferView: 0, componentType: 5126, type: 'VEC3', count: side * side },
      { bufferView: 0, byteOffset: points.byteLength, componentType: 5125, type: 'SCALAR', count: indices.length }],
  }));
  return `${name}.gltf`;
}

const sections = {
  peers() {
    const { camera } = threeVrm({ frames: 0 }); // also fills Mesa's shader cache
    const close = [0, 1.46, 0.62, 0, 1.46, 0, 30];
    const large = { aa: false, size: [3840, 2160] };
    const from = (c) => `camera={position=[${c.slice(0, 3)}], target=[${c.slice(3, 6)}], fov=${c[6]}}`;
    const turn = (...settings) => () => turntable('cpu', '1080', ...settings);
    const saved = (...options) => () => render(girl, '--turntable', '16', ...options);
    const m = medians({
      msaa: () => threeVrm({}), anime: turn('anime'), saved: saved(), large: () => threeVrm(large), authored: turn('authored', from(camera)),
      same: turn('anime', 'scene.pose=rest', from(camera)), still: () => render(girl), plainStill: () => render(girl, '--look', 'authored'),
      closeMsaa: () => threeVrm({ camera: close }), face: turn('anime', 'camera.shot=face'), savedFace: saved('--shot', 'face'),
      closeLarge: () => threeVrm({ ...large, camera: close }), sameFace: turn('anime', 'scene.pose=rest', from(close)),
    });
    const [full, face] = [Math.min(m.msaa.frame_ms, m.large.frame_ms), Math.min(m.closeMsaa.frame_ms, m.closeLarge.frame_ms)];
    const start = 1000 * Math.min(m.msaa.total_s, m.large.total_s);
    const row = (name, ours, theirs) => [name, ms(ours), ms(theirs), times(theirs, ours)];
    table(['', 'ramptoon', "three-vrm's best", 'Ratio'],
      row('A frame, full length', m.anime.frame_ms, full), row('A frame, face', m.face.frame_ms, face),
      row('Full length, while also saving PNGs', m.saved.frame_ms, full), row('Face, while also saving PNGs', m.savedFace.frame_ms, face),
      row('Full length, same pose and camera', m.same.frame_ms, full), row('Face, same pose and camera', m.sameFace.frame_ms, face),
      row('Full length, `authored`, same pose and camera', m.authored.frame_ms, full),
      row('Process start to PNG', m.still.wall_ms, start), row('The same, `authored`', m.plainStill.wall_ms, start));
    const looks = medians({ anime: turn('anime'), authored: turn('authored') }, 7);
    const names = Array.from({ length: 40 }, (_, i) => file(`copy-${i}.vrm`));
    names.forEach((name) => fs.symlinkSync(girl, name));
    const batch = run('build/release/bin/ramptoon', 'render', ...names, '--stats', '--size', '256x256', '--shot', 'bust', '-o', file('{model}.png'));
    table(['', 'Figure'], ['Peak memory for the still', mb(m.still.mb)], ['A frame of `anime` over one of `authored`', times(looks.anime.frame_ms, looks.authored.frame_ms)],
      ['256x256 thumbnails a second, each loaded afresh', (1000 * names.length / batch.wall_ms).toFixed(1)]);
  },

  blender() {
    const blender = (frames) => run('xvfb-run', '-a', 'blender', '-b', '--factory-startup', '--python-exit-code', '1', '-P', 'bench/blender.py', '--',
      girl, '--out', file('peer.png'), '--frames', frames);
    blender('0');
    const theirs = blender('3');
    const ours = medians({ frames: () => render(girl, '--turntable', '16'), still: () => render(girl) }, 3);
    table(['', 'ramptoon', 'Blender EEVEE', 'Ratio'], ['A frame', ms(ours.frames.frame_ms), ms(theirs.frame_ms), times(theirs.frame_ms, ours.frames.frame_ms)],
      ['Process start to PNG', ms(ours.still.wall_ms), ms(1000 * theirs.total_s), times(1000 * theirs.total_s, ours.still.wall_ms)]);
  },

  strokes() {
    const STEPS = ['sight', 'trace', 'chain', 'weigh', 'ink'];
    const inked = (...options) => () => {
      const { cpu_ms: steps, frame_ms, triangles } = render(...options);
      return { triangles, frame_ms, strokes_ms: STEPS.reduce((sum, step) => sum + steps[step], 0) };
    };
    const turned = (model, ...options) => inked(model, '--turntable', '9', ...options);
    const { peer, ...ours } = medians({
      peer: () => run('blender', '-b', '--factory-startup', '--python-exit-code', '1', '-P', '../shared/peers/blender/line_art.py', '--', girl),
      'The girl': turned(girl), 'Her face': turned(girl, '--shot', 'face'), 'A street': turned(`${models}/gltf/scene/littlest_tokyo/LittlestTokyo.glb`),
      'Three girls': turned(crowd(3)), 'Thirty girls': turned(crowd(30)),
    }, 3);
    table(['Making strokes', 'Triangles', 'Time', 'Share of the frame'], ...Object.entries(ours).map(([name, m]) =>
      [name, m.triangles, ms(m.strokes_ms), `${(100 * m.strokes_ms / m.frame_ms).toFixed(0)}%`]),
    ["Blender's Line Art on the girl", ours['The girl'].triangles, `${ms(peer.frame_ms)}, ${times(peer.frame_ms, ours['The girl'].strokes_ms)} ours`, '']);
    const page = (name) => () => run('build/release/bin/ramptoon', 'render', girl, '--stats', '--device', 'cpu', '--look', 'manga',
      '--size', '4961x7016', '--dpi', '600', '-o', file(name));
    table(['An A4 page at 600 dpi', 'Whole command', 'Peak memory'], ...Object.entries(medians({ PNG: page('a4.png'), SVG: page('a4.svg'), PSD: page('a4.psd') }, 3))
      .map(([name, m]) => [name, ms(m.wall_ms), mb(m.mb)]));
  },

  animation() {
    const { moving: m } = medians({ moving: () => render(girl, '--clip', dance, '--duration', '2') }, 3);
    table(['A frame of the dance', 'Time'], ['Drawing', ms(m.frame_ms)], ['Posing, springs and the BVH', `${ms(m.pose_ms)}, ${(100 * m.pose_ms / m.frame_ms).toFixed(0)}% more`],
      ['Encoding the PNG, beside the next frame', ms(m.encode_ms)], ['All told', ms((m.wall_ms - m.load_ms) / m.frames)]);
  },

  formats() {
    const gene = `${models}/mmd/gene/Gene_light`;
    const files = { VRM: girl, PMX: `${gene}.pmx`, PMD: `${gene}.pmd`, FBX: file('girl.fbx') };
    run('blender', '-b', '--factory-startup', '--python-exit-code', '1', '-P', 'bench/to-fbx.py', '--', girl, files.FBX);
    const loads = medians(Object.fromEntries(Object.entries(files).map(([name, model]) => [name, () => {
      const { load_steps_ms: steps, ...rest } = render(model, '--size', '64x64');
      return { ...rest, parse_ms: steps.parse };
    }])), 7);
    table(['Loading', 'Triangles', 'Parsing', 'All told', 'Over the VRM'], ...Object.entries(loads).map(([name, m]) =>
      [name, m.triangles, ms(m.parse_ms), ms(m.load_ms), times(m.load_ms, loads.VRM.load_ms)]));
    const played = (...options) => () => {
      const { cpu_ms: steps, pose_ms } = render(files.PMX, '--size', '64x64', ...options);
      return { pose_ms, animate_ms: steps.animate };
    };
    const clip = ['--clip', dance, '--duration', '4'];
    const m = medians({ all: played(...clip), stiff: played(...clip, '--set', 'models.*.springs=false') }, 3);
    table(['A frame of the dance on the PMX', 'Time'], ['Retargeting and IK', ms(m.stiff.animate_ms)], ['With physics', ms(m.all.animate_ms)],
      ['With skinning and the BVH too', ms(m.all.pose_ms)]);
  },

  growth() {
    const lit = (count) => look(Array.from({ length: count - 1 }, (_, i) => `lights.l${i} = {direction = [${Math.sin(i)}, 0.5, ${Math.cos(i)}]}\n`).join(''));
    render(girl, '--size', '2048x2048', '--shot', 'face');
    const painted = (count) => look(Array.from({ length: 10 }, (_, i) => {
      fs.copyFileSync(file('0000.png'), file(`texture-${i}.png`));
      return `[[models]]\nfile = 'builtin:ball'\nposition = [${2 * i}, 0, 0]\nmaterials.'*'.base_texture = 'texture-${i % count}.png'\n`;
    }).join(''));
    const pairs = {
      'Pixels, from 1920x1080': [[girl], [girl, '--size', '6072x3415']],
      'Triangles, from 100,000': [[terrain(1e5)], [terrain(1e6)]],
      'Characters, from 1': [[crowd(1)], [crowd(10)]],
      'Lights with shadows, from 1': [[girl, lit(1)], [girl, lit(10)]],
      'Textures of 2048x2048, from 1': [[painted(1)], [painted(10)]],
      'Frames of the dance at 640x360, from 100': [100, 1000].map((frames) => [girl, '--clip', dance, '--size', '640x360', '--duration', String(frames / 24)]),
    };
    const rows = Object.entries(pairs).map(([name, [small, large]]) => {
      const { a, b } = medians({ a: () => render(...small), b: () => render(...large) }, name.startsWith('Frames') ? 1 : 3);
      return [name, `${ms(a.wall_ms)} to ${ms(b.wall_ms)}, ${times(b.wall_ms, a.wall_ms)}`, `${mb(a.mb)} to ${mb(b.mb)}, ${times(b.mb, a.mb)}`];
    });
    const poster = render(girl, '--size', '16384x16384');
    table(['Ten times the', 'Whole command', 'Peak memory'], ...rows, ['A poster of 16384x16384, as PNG', ms(poster.wall_ms), mb(poster.mb)]);
  },

  studio() {
    const { m } = medians({ m: () => run('build/release/bin/studio_bench', girl) });
    table(['The studio, 1280x720 on the CPU', 'Time'], ['First picture', ms(m.first_ms)], ['A ramp edit on screen', ms(m.edit_ms)]);
  },

  gpu() {
    console.log(`${render('--size', '8x8', '--device', 'gpu').device}\n`);
    const jobs = { '1920x1080': [2, '1080', 'anime'], 'The same, face': [null, '1080', 'anime', 'camera.shot=face'],
      '3840x2160': [6, '2160', 'anime'], '30 characters': [16, '1080', crowd(30, 1)] };
    table(['A frame', 'Target', 'GPU', 'Rasterising', 'Shading', 'CPU', 'Ratio'], ...Object.entries(jobs).map(([name, [target, ...options]]) => {
      const { gpu, cpu } = medians({ gpu: () => turntable('gpu', ...options), cpu: () => turntable('cpu', ...options) });
      return [name, target ? `${target} ms` : '', ms(gpu.frame_ms), ms(gpu.raster), ms(gpu.shade), ms(cpu.frame_ms), times(cpu.frame_ms, gpu.frame_ms)];
    }));
    const uncached = ['env', '__GL_SHADER_DISK_CACHE=0', 'MESA_SHADER_CACHE_DISABLE=true'];
    const danced = (device) => () => render(girl, '--clip', dance, '--duration', '10', '--device', device);
    const m = medians({
      gpuStill: () => render(girl, '--device', 'gpu'), cpuStill: () => render(girl), gpuDance: danced('gpu'), cpuDance: danced('cpu'),
      first: () => run(...uncached, 'build/release/bin/ramptoon', 'render', girl, '--stats', '--device', 'gpu', '-o', file('first.png')),
    }, 3);
    table(['Whole command', 'GPU', 'CPU'], ['A still', ms(m.gpuStill.wall_ms), ms(m.cpuStill.wall_ms)],
      ['The same, before the driver has cached the shaders', ms(m.first.wall_ms), ''],
      ['240 frames of the dance, as PNGs', ms(m.gpuDance.wall_ms), ms(m.cpuDance.wall_ms)]);
  },
};

console.log(`${os.cpus()[0].model}, ${os.availableParallelism()} cores, ${render('--size', '8x8').device}\n`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : ['peers', 'blender', 'strokes', 'animation', 'formats', 'growth', 'studio']) sections[name]();
