import { type ComponentType, useEffect } from "react";
import { store } from "./store";
import { toast } from "./toasts";

/**
 * A component whose code is loaded when it is first shown, and so does not slow the launch.
 * React's `lazy` would hold it back for 300 ms, however soon the code came.
 */
export function onDemand<P extends object>(load: () => Promise<ComponentType<P>>) {
  const loaded = store<ComponentType<P> | null>(null);
  // biome-ignore lint/correctness/noComponentHookFactories: like `lazy`, it is called at module level
  return function OnDemand(props: P) {
    const Component = loaded.useValue();
    useEffect(() => void load().then(loaded.set, toast.failure), []);
    return Component && <Component {...props} />;
  };
}
