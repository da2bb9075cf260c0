package testing

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

const (
	perfbotRequests = 3 + iota
	perfbotAnswers
	perfbotToPerf
	perfbotFromPerf
)

// perfbotChannel reads requests and writes answers, and makes no garbage once its buffers have grown.
type perfbotChannel struct {
	request []byte
	answer  []byte
	part    [4096]byte
}

// receive blocks until a request has come. Nothing follows one before its answer.
func (c *perfbotChannel) receive() {
	for c.request = c.request[:0]; !bytes.HasSuffix(c.request, []byte("\n")); {
		size, err := perfbotRead(perfbotRequests, c.part[:])
		if err == syscall.EINTR {
			continue
		}
		if size <= 0 {
			os.Exit(1)
		}
		c.request = append(c.request, c.part[:size]...)
	}
}

func (c *perfbotChannel) has(json string) bool {
	return bytes.Contains(c.request, []byte(json))
}

func (c *perfbotChannel) count() (count int) {
	_, rest, _ := bytes.Cut(c.request, []byte(`"count":`))
	for ; len(rest) > 0 && rest[0] >= '0' && rest[0] <= '9'; rest = rest[1:] {
		count = 10*count + int(rest[0]-'0')
	}
	return count
}

func (c *perfbotChannel) name() string {
	_, rest, _ := bytes.Cut(c.request, []byte(`"name":`))
	quoted, _ := strconv.QuotedPrefix(string(rest))
	name, _ := strconv.Unquote(quoted)
	return name
}

func (c *perfbotChannel) add(json string) {
	c.answer = append(c.answer, json...)
}

func (c *perfbotChannel) addNumber(json string, number int64) {
	c.add(json)
	c.answer = strconv.AppendInt(c.answer, number, 10)
}

func (c *perfbotChannel) addFraction(json string, number float64) {
	c.add(json)
	c.answer = strconv.AppendFloat(c.answer, number, 'g', -1, 64)
}

func (c *perfbotChannel) addText(json, text string) {
	c.add(json)
	c.add(`"`)
	for _, character := range text {
		if character < ' ' || character == '"' || character == '\\' {
			c.add(fmt.Sprintf(`\u%04x`, character))
		} else {
			c.add(string(character))
		}
	}
	c.add(`"`)
}

// send ends the answer with json.
func (c *perfbotChannel) send(json string) {
	c.add(json)
	c.add("\n")
	for rest := c.answer; len(rest) > 0; {
		size, err := syscall.Write(perfbotAnswers, rest)
		if err == nil {
			rest = rest[size:]
		} else if err != syscall.EINTR {
			os.Exit(1)
		}
	}
	c.answer = c.answer[:0]
}

func (c *perfbotChannel) fail(message, excerpt string) {
	c.answer = c.answer[:0]
	c.addText(`{"type":"failed","message":`, message)
	c.addText(`,"excerpt":`, excerpt)
	c.send("}")
}
