// Starts a worker in the one way that also works in a sandboxed frame and in the single file: from a blob.

const loaded = new Map<string, Promise<[url: string, code: ArrayBuffer]>>();

/** The names hold a hash of the content, so after an update they are gone and cannot be mixed with newer ones. */
async function fetchLinked(id: string): Promise<Response> {
  const response = await fetch(document.querySelector<HTMLLinkElement>(`link#${id}`)?.href ?? "").catch(() => null);
  if (!response?.ok) throw new Error("its code did not load, as the site was updated or is offline; reload the page");
  return response;
}

async function load(name: string): Promise<[url: string, code: ArrayBuffer]> {
  const [script, code] = await Promise.all([fetchLinked(`${name}-script`), fetchLinked(`${name}-code`)]);
  const start = ";onmessage=e=>{onmessage=null;wasm_bindgen({module_or_path:e.data}).catch(reportError)}";
  const blob = new Blob([await script.text(), start], { type: "text/javascript" });
  return [URL.createObjectURL(blob), await code.arrayBuffer()];
}

/** `name` is that of its two links in index.html. After a crash the worker is ended. */
export async function startWorker<Message>(
  name: string,
  onMessage: (message: Message) => void,
  onCrash: (cause: string) => void,
): Promise<Worker | undefined> {
  try {
    const files = loaded.get(name) ?? load(name);
    loaded.set(name, files);
    const [url, code] = await files;
    const worker = new Worker(url);
    worker.onmessage = (event) => onMessage(event.data);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      onCrash(event.message ?? "the browser refused to start it");
    };
    worker.postMessage(code);
    return worker;
  } catch (error) {
    loaded.delete(name);
    onCrash(error instanceof Error ? error.message : String(error));
  }
}
