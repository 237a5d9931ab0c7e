const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 3000;

interface Handlers {
  message: (data: string | ArrayBuffer) => void;
  open?: () => void;
  /** Also after each attempt that fails. */
  lost?: () => void;
}

export const socketUrl = (path: string) => location.origin.replace(/^http/, "ws") + path;

/** Keeps a WebSocket open, through restarts of the daemon, until the result is called. */
export function keepOpen(path: string, handlers: Handlers): () => void {
  let socket: WebSocket;
  let timer = 0;
  let pause = FIRST_PAUSE_MS;

  function connect() {
    socket = new WebSocket(socketUrl(path));
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event: MessageEvent<string | ArrayBuffer>) => handlers.message(event.data);
    socket.onopen = () => {
      pause = FIRST_PAUSE_MS;
      handlers.open?.();
    };
    socket.onclose = () => {
      timer = setTimeout(connect, pause);
      pause = Math.min(2 * pause, LONGEST_PAUSE_MS);
      handlers.lost?.();
    };
  }

  connect();
  return () => {
    clearTimeout(timer);
    socket.onclose = socket.onmessage = socket.onopen = null;
    socket.close();
  };
}
