// Plays one animation of a sprite sheet in PixiJS, with its pivot at `place`, and saves a picture after each frame's time.
import { AnimatedSprite, Application, Assets } from 'pixi.js';

export async function run({ sheet, animation, size, place }) {
  const app = new Application();
  await app.init({ width: size, height: size, backgroundAlpha: 0, autoStart: false, preference: 'webgl' });
  const { animations, data } = await Assets.load(`/files/${sheet}`);
  const sprite = app.stage.addChild(new AnimatedSprite(animations[animation], false));
  sprite.position.set(...place);
  sprite.animationSpeed = 1000 / 60 / data.frames[0].duration;
  sprite.play();
  for (let frame = 0; frame < sprite.totalFrames; frame++) {
    app.render();
    const body = await new Promise((resolve) => app.canvas.toBlob(resolve, 'image/png'));
    await fetch(`/files/played-${frame}.png`, { method: 'POST', body });
    sprite.update({ deltaTime: 1.001 * data.frames[0].duration * 60 / 1000 });
  }
  return sprite.totalFrames;
}
