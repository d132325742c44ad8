// Starts a worker in the one way that also works in a sandboxed frame and in the single file: from a blob.

/** Each has two links in index.html. The tutor's has the whole library, and is no part of the first download. */
export type Build = "worker" | "tutor";

const loaded = new Map<Build, [url: Promise<string>, code: Promise<ArrayBuffer>]>();

/** The names hold a hash of the content, so after an update they are gone and cannot be mixed with newer ones. */
async function fetchLinked(id: string): Promise<Response> {
  const response = await fetch(document.querySelector<HTMLLinkElement>(`link#${id}`)?.href ?? "").catch(() => null);
  if (!response?.ok) throw new Error("its code did not load, as the site was updated or is offline; reload the page");
  return response;
}

async function scriptUrl(build: Build): Promise<string> {
  const script = await (await fetchLinked(`${build}-script`)).text();
  const start = ";onmessage=e=>{onmessage=null;wasm_bindgen({module_or_path:e.data}).catch(reportError)}";
  return URL.createObjectURL(new Blob([script, start], { type: "text/javascript" }));
}

/** The worker reads its `name` to know its job. After a crash it is ended. */
export async function startWorker<Message>(
  build: Build,
  name: "simulator" | "tutor",
  onMessage: (message: Message) => void,
  onCrash: (cause: string) => void,
): Promise<Worker | undefined> {
  const [url, code] = loaded.get(build) ?? [
    scriptUrl(build),
    fetchLinked(`${build}-code`).then((it) => it.arrayBuffer()),
  ];
  loaded.set(build, [url, code]);
  // Its thread starts while its code is still on the way.
  const started = url.then((url) => {
    const worker = new Worker(url, { name });
    worker.onmessage = (event) => onMessage(event.data);
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      onCrash(event.message ?? "the browser refused to start it");
    };
    return worker;
  });
  try {
    const [worker, bytes] = await Promise.all([started, code]);
    worker.postMessage(bytes);
    return worker;
  } catch (error) {
    loaded.delete(build);
    started.then(
      (worker) => worker.terminate(),
      () => {},
    );
    onCrash(error instanceof Error ? error.message : String(error));
  }
}
