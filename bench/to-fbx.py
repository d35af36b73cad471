"""Saves a VRM or GLB as an FBX with its skin, shapes and textures, so that one model can be timed in both formats.

    blender -b --factory-startup --python-exit-code 1 -P to-fbx.py -- MODEL OUT.fbx
"""
import json
import os
import sys

import bpy
import numpy

model, out = sys.argv[sys.argv.index('--') + 1:]
numpy.bool = bool  # Blender 3.4's importer still uses this name
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=model)

# The exporter takes only images that are files, and only from a Principled BSDF.
for number, image in enumerate(bpy.data.images):
    image.filepath = os.path.join(os.path.dirname(out), f'texture-{number}.png')
    with open(image.filepath, 'wb') as file:
        file.write(image.packed_file.data)
for material in bpy.data.materials:
    nodes, links = material.node_tree.nodes, material.node_tree.links
    surface = nodes.new('ShaderNodeBsdfPrincipled')
    links.new(surface.outputs['BSDF'], nodes['Material Output'].inputs['Surface'])
    for node in nodes:
        if node.label == 'BASE COLOR':
            links.new(node.outputs['Color'], surface.inputs['Base Color'])

bpy.ops.export_scene.fbx(filepath=out, path_mode='COPY', embed_textures=True, add_leaf_bones=False, bake_anim=False)
print(json.dumps({'bytes': os.path.getsize(out)}))
