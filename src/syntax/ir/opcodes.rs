//! The opcodes of IR.

/// Whether an opcode starts an instruction or a constant expression, in any release.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Instruction,
    Constant,
    Both,
}

#[rustfmt::skip]
fn opcode(word: &[u8]) -> Option<Use> {
    Some(match word {
        b"ret" | b"br" | b"switch" | b"indirectbr" | b"invoke" | b"callbr" | b"resume" | b"catchswitch"
        | b"catchret" | b"cleanupret" | b"unreachable" | b"store" | b"fence" | b"call" | b"alloca" | b"load"
        | b"cmpxchg" | b"atomicrmw" | b"phi" | b"freeze" | b"va_arg" | b"landingpad" | b"catchpad"
        | b"cleanuppad" => Use::Instruction,
        b"getelementptr" | b"select" | b"icmp" | b"fcmp" | b"fneg" | b"add" | b"fadd" | b"sub" | b"fsub"
        | b"mul" | b"fmul" | b"udiv" | b"sdiv" | b"fdiv" | b"urem" | b"srem" | b"frem" | b"shl" | b"lshr"
        | b"ashr" | b"and" | b"or" | b"xor" | b"extractelement" | b"insertelement" | b"shufflevector"
        | b"extractvalue" | b"insertvalue" | b"trunc" | b"zext" | b"sext" | b"fptrunc" | b"fpext"
        | b"fptoui" | b"fptosi" | b"uitofp" | b"sitofp" | b"ptrtoint" | b"ptrtoaddr" | b"inttoptr"
        | b"bitcast" | b"addrspacecast" => Use::Both,
        b"blockaddress" | b"splat" | b"ptrauth" => Use::Constant,
        _ => return None,
    })
}

/// Is `word` the opcode of an instruction?
pub fn is_opcode(word: &[u8]) -> bool {
    opcode(word).is_some_and(|used_as| used_as != Use::Constant)
}

/// Is `word` the opcode of a constant expression?
pub fn is_constant_opcode(word: &[u8]) -> bool {
    opcode(word).is_some_and(|used_as| used_as != Use::Instruction)
}
