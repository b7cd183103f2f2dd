// The JavaScript half of canvas.py and window.py.
(() => {
  const css = (color) =>
    `rgba(${color & 255},${(color >>> 8) & 255},${(color >>> 16) & 255},${(color >>> 24) / 255})`;

  function lending(array, use) {
    const buffer = array.getBuffer();
    try {
      return use(buffer.data);
    } finally {
      buffer.release();
    }
  }

  function trace(context, m, at) {
    const [ax, ay, bx, by, radius] = [m[at], m[at + 1], m[at + 2], m[at + 3], m[at + 8]];
    if (radius > 0) {
      const across = Math.atan2(by - ay, bx - ax) + Math.PI / 2;
      context.moveTo(ax + radius * Math.cos(across), ay + radius * Math.sin(across));
      context.arc(ax, ay, radius, across, across + Math.PI);
      context.arc(bx, by, radius, across + Math.PI, across + 2 * Math.PI);
      context.closePath();
      return;
    }
    context.moveTo(ax, ay);
    context.lineTo(bx, by);
    if (radius < 0) {
      context.lineTo(m[at + 4], m[at + 5]);
      context.lineTo(m[at + 6], m[at + 7]);
      context.closePath();
    }
  }

  // Quads of one colour share a path, so that no seams show. Many curves in one path are slow.
  const paint = (context, marks) => lending(marks, (m) => {
    context.save();
    context.lineCap = "round";
    for (let at = 0, painted = -1; at < m.length; ) {
      const [radius, stroke, color] = [m[at + 8], m[at + 9], m[at + 10]];
      if (color !== painted) context.fillStyle = context.strokeStyle = css((painted = color));
      context.beginPath();
      do {
        trace(context, m, at);
        at += 11;
      } while (radius <= 0 && m[at + 8] === radius && m[at + 9] === stroke && m[at + 10] === color);
      if (stroke) context.lineWidth = stroke;
      stroke ? context.stroke() : context.fill();
    }
    context.restore();
  });

  const image = (pixels, width, height) => lending(pixels, (bytes) => {
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(bytes), width), 0, 0);
    return canvas;
  });

  const KEYS = { " ": "space", arrowleft: "left", arrowright: "right", arrowup: "up", arrowdown: "down" };
  const BUTTONS = ["left", "middle", "right"];

  function open(title, width, height, fonts) {
    const canvas = document.querySelector("canvas") ?? document.body.appendChild(document.createElement("canvas"));
    const context = canvas.getContext("2d", { alpha: false });
    const scale = Math.min(window.devicePixelRatio || 1, 2);
    [document.title, canvas.width, canvas.height] = [title, width * scale, height * scale];
    [canvas.tabIndex, canvas.style.touchAction] = [0, "none"];
    context.scale(scale, scale);
    let words = [];

    function run(listener) {
      const place = (event) => {
        const box = canvas.getBoundingClientRect();
        listener.on_move((event.clientX - box.left) * width / box.width, (event.clientY - box.top) * height / box.height);
      };
      const key = (event) => {
        const name = event.key.toLowerCase(), isDown = event.type === "keydown";
        // The browser keeps its own shortcuts, and a page has no window for Escape to close.
        if (name === "escape" || /^f\d/.test(name)) return;
        if (isDown && (event.ctrlKey || event.metaKey || event.altKey)) return;
        event.preventDefault();
        if (!event.repeat) listener.on_key(KEYS[name] ?? name, isDown);
      };
      const button = (event) => {
        place(event);
        listener.on_button(BUTTONS[event.button] ?? "middle", event.type === "pointerdown");
      };
      canvas.onkeydown = canvas.onkeyup = key;
      canvas.onpointerdown = (event) => (canvas.focus(), canvas.setPointerCapture(event.pointerId), button(event));
      canvas.onpointerup = button;
      canvas.onpointermove = (event) => (event.button < 0 ? place(event) : listener.on_button(BUTTONS[event.button] ?? "middle", (event.buttons & [1, 4, 2][event.button]) !== 0));
      canvas.onpointercancel = canvas.onblur = () => listener.on_blur();
      canvas.oncontextmenu = (event) => event.preventDefault();
      canvas.onwheel = (event) => (event.preventDefault(), place(event), listener.on_scroll(-Math.sign(event.deltaY)));
      canvas.focus();
      let before = null;
      requestAnimationFrame(function frame(now) {
        listener.update((now - (before ?? now)) / 1000);
        listener.draw();
        before = now;
        if (listener.running) requestAnimationFrame(frame);
      });
    }

    return {
      context,
      run,
      clear(color) {
        context.fillStyle = css(color >>> 0);
        context.fillRect(0, 0, width, height);
      },
      clip(x, y, across, down) {
        context.save();
        context.beginPath();
        context.rect(x, y, across, down);
        context.clip();
      },
      text(line, x, y, color, size, bold, align) {
        const font = (context.font = `${bold ? "bold " : ""}${size}px ${fonts}, sans-serif`);
        const length = context.measureText(line).width;
        words.push([line, x - align * length, y, css(color), font]);
        return length;
      },
      finish() {
        for (const [line, x, y, color, font] of words) {
          [context.font, context.fillStyle] = [font, color];
          context.fillText(line, x, y);
        }
        words = [];
      },
    };
  }

  return { paint, image, open };
})();
