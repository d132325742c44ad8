use warpscope_gpu::Capability;

/// What a kernel finds at launch: the layout of constant bank 0, and its address windows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abi {
    /// Offsets in bank 0: three words each for the block and grid sizes.
    pub block_size: u32,
    pub grid_size: u32,
    /// Offsets in bank 0 of the low words of the generic addresses of shared and local memory.
    pub shared_window: u32,
    pub local_window: u32,
    /// Offsets of their high words.
    pub shared_window_high: u32,
    pub local_window_high: u32,
    /// Offset in bank 0 of the first value of the stack pointer, R1.
    pub stack_top: u32,
    /// Offset in bank 0 of the descriptor that global accesses name, where they name one.
    pub descriptor: Option<u32>,
    /// Offset in bank 0 of the first parameter.
    pub parameters: u32,
    /// The shared address of the block's own first byte.
    pub shared_start: u32,
}

impl Abi {
    /// The generic addresses of shared and local address 0. Each window is `WINDOW_BYTES` long.
    pub const SHARED_WINDOW: u64 = 0x10_0000_0000;
    pub const LOCAL_WINDOW: u64 = 0x11_0000_0000;
    pub const WINDOW_BYTES: u64 = 1 << 24;
    /// The local address above the stack.
    pub const STACK_TOP: u32 = 0xff_fc00;
    /// The most local memory that a thread may have.
    pub const MAX_LOCAL_BYTES: u32 = 512 * 1024;
    pub const CONSTANT_BANK_BYTES: u32 = 64 * 1024;

    pub fn of(capability: Capability) -> Self {
        let volta = Self {
            block_size: 0,
            grid_size: 0xc,
            shared_window: 0x18,
            shared_window_high: 0x1c,
            local_window: 0x20,
            local_window_high: 0x24,
            stack_top: 0x28,
            descriptor: None,
            parameters: 0x160,
            shared_start: 0,
        };
        let hopper = Self { descriptor: Some(0x208), parameters: 0x210, shared_start: 0x400, ..volta };
        match capability.0 {
            ..70 => Self {
                shared_window: 0,
                local_window: 4,
                block_size: 8,
                grid_size: 0x14,
                stack_top: 0x20,
                shared_window_high: 0x100,
                local_window_high: 0x104,
                parameters: 0x140,
                ..volta
            },
            70..80 => volta,
            80..90 => Self { descriptor: Some(0x118), ..volta },
            90..100 => hopper,
            _ => Self {
                descriptor: Some(0x358),
                block_size: 0x360,
                grid_size: 0x370,
                stack_top: 0x37c,
                parameters: 0x380,
                ..hopper
            },
        }
    }
}
