// Before Go 1.25 the linker can't be told to align functions, and before 1.23 not to move them. But it heeds the size and
// the alignment that an object file gives each. The format is described in cmd/internal/goobj.

package main

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"strings"
)

// spaceFunctions aligns every function in an archive, and leaves a gap after it.
func spaceFunctions(archive []byte, gap func() uint32) {
	const signature, header, sizeAt, sizeEnd = len("!<arch>\n"), 60, 48, 58
	for start := signature; start+header <= len(archive); {
		size, _ := strconv.Atoi(strings.TrimSpace(string(archive[start+sizeAt : start+sizeEnd])))
		name, member := archive[start:], archive[start+header:start+header+size]
		if bytes.HasPrefix(member, []byte("go object ")) && !bytes.HasPrefix(name, []byte("__.PKGDEF")) {
			if end := bytes.Index(member, []byte("\n!\n\x00go1")); end >= 0 {
				spaceObject(member[end+len("\n!\n"):], gap)
			}
		}
		start += header + size + size%2
	}
}

func spaceObject(object []byte, gap func() uint32) {
	const (
		offsetsAt                          = 20
		firstDefinitions, afterDefinitions = 3, 7
		symbolSize                         = 21
		kindAt, sizeAt, alignmentAt        = 10, 13, 17
		text                               = 1
	)
	order := binary.LittleEndian
	block := func(index int) uint32 { return order.Uint32(object[offsetsAt+4*index:]) }
	for at := block(firstDefinitions); at < block(afterDefinitions); at += symbolSize {
		symbol := object[at:]
		if size := order.Uint32(symbol[sizeAt:]); symbol[kindAt] == text && size > 0 {
			order.PutUint32(symbol[sizeAt:], size+gap())
			if order.Uint32(symbol[alignmentAt:]) < cacheLine {
				order.PutUint32(symbol[alignmentAt:], cacheLine)
			}
		}
	}
}
