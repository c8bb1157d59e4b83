import "ws";

// ws exports its framing, but @types/ws does not declare it.
declare module "ws" {
  export const Sender: {
    frame(data: Buffer, options: { fin: boolean; opcode: number }): Buffer[];
  };
}
