#include "textflag.h"

// HALF stores the three masks of 32 bytes as one half of a block's words.
#define HALF(from, to) \
	VMOVDQU   from(SI), Y4  \
	VPCMPEQB  Y0, Y4, Y5    \
	VPMOVMSKB Y5, AX        \
	MOVL      AX, (to)(DI)  \
	VPCMPEQB  Y2, Y4, Y5    \
	VPCMPEQB  Y3, Y4, Y6    \
	VPOR      Y5, Y6, Y5    \
	VPMOVMSKB Y5, AX        \
	MOVL      AX, (to+8)(DI) \
	VPCMPEQB  Y1, Y4, Y5    \
	VPMOVMSKB Y5, AX        \
	MOVL      AX, (to+16)(DI)

// func classifyAVX2(blocks *block, n int, text *byte, characters uint32)
TEXT ·classifyAVX2(SB), NOSPLIT, $0-28
	MOVQ         blocks+0(FP), DI
	MOVQ         n+8(FP), CX
	MOVQ         text+16(FP), SI
	LEAQ         characters+24(FP), AX
	VPBROADCASTB 0(AX), Y0 // the separator
	VPBROADCASTB 1(AX), Y1 // the quote
	VPBROADCASTB 2(AX), Y2 // the two line breaks
	VPBROADCASTB 3(AX), Y3

next:
	HALF(0, 0)
	HALF(32, 4)
	ADDQ $64, SI
	ADDQ $24, DI
	DECQ CX
	JNZ  next
	VZEROUPPER
	RET
